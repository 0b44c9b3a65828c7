#!/bin/sh
# Run with sbatch, in a folder that every node sees. The arguments are those of `proviso verify`.
#SBATCH --array=1-16
#SBATCH --cpus-per-task=4

proviso verify --json -j "$SLURM_CPUS_PER_TASK" \
  --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" "$@" >"shard-$SLURM_ARRAY_TASK_ID.json"
# Status 1 means "not proved", which is for the merge to report.
[ $? -le 1 ]
