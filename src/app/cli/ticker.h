// What a run shows while it goes on: its progress on standard error, and findings as they come.
#pragma once

#include "cli/command.h"

// Between the lines that a log gets.
enum { TICKER_SECONDS = 10 };

typedef struct Ticker Ticker;

// Starts the clock.
Ticker *ticker_new(Invocation *invocation);
// Has the findings in the project printed early, where the text report will follow.
void ticker_show_findings(Ticker *ticker, const Project *project);
const Progress *ticker_progress(const Ticker *ticker);
// Erases the line of progress. The result is for the report.
const Times *ticker_stop(Ticker *ticker);
