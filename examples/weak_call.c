/*@ assigns \nothing;
    ensures 0 <= \result <= 64;
*/
int block_size(int fast) { return fast ? 64 : 8; }

//@ requires bytes >= 0;
int blocks(int bytes, int fast) { return bytes / block_size(fast); }
