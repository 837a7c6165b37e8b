/* Preloaded, it makes each sync take DELAY_MICROS longer, as on a slower disk. */
#define _GNU_SOURCE
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static void delay(void) {
    /* Otherwise the kernel may add 50 microseconds. */
    prctl(PR_SET_TIMERSLACK, 1);
    usleep(DELAY_MICROS);
}

int fsync(int file) {
    delay();
    return syscall(SYS_fsync, file);
}

int fdatasync(int file) {
    delay();
    return syscall(SYS_fdatasync, file);
}

int msync(void *start, size_t length, int flags) {
    delay();
    return syscall(SYS_msync, start, length, flags);
}
