/* Lets the test programs compile with musl. `./dev musl` leaves out the tests that use these. */
#pragma once

#ifndef __ASSEMBLER__
#define RTLD_DEEPBIND 0
#define mallinfo2() ((struct mallinfo2){0})

struct mallinfo2 {
    unsigned long uordblks, hblkhd;
};

void closefrom(int first);
#endif
