//@ type mode = Only;
//@ ensures \forall mode m; m == Only;
void other(void) {}
