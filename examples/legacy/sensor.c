int sensor_average(int total, int count) { return total / count; }

int sensor_clamp(int reading) { return reading < 0 ? 0 : reading > LIMIT ? LIMIT : reading; }

int vendor_checksum(const unsigned char *frame) { return frame[0] ^ frame[1]; }
