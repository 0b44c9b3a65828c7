// What `main` may take for granted of its arguments.

/*@ requires argc >= 0 && \valid(argv + (0 .. argc)) && argv[argc] == \null;
    requires \forall integer k; 0 <= k < argc ==> valid_string(argv[k]);
*/
int proviso_main(int argc, char **argv);
