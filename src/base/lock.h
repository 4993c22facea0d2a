/* A file's own lock, which a fork leaves free in the child. */
#pragma once

#include <pthread.h>

/* Defines lock_NAME() and unlock_NAME(). */
#define WK_LOCK(name)                                                           \
    static pthread_mutex_t name##_mutex = PTHREAD_MUTEX_INITIALIZER;            \
    static void lock_##name(void) { pthread_mutex_lock(&name##_mutex); }        \
    static void unlock_##name(void) { pthread_mutex_unlock(&name##_mutex); }    \
    __attribute__((constructor)) static void prepare_##name##_for_forks(void) { \
        pthread_atfork(lock_##name, unlock_##name, unlock_##name);              \
    }
