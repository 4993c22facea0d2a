/* A child process for work that may crash. It has no descriptor but a socket to its parent. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

/* Zeros are none. */
typedef struct wk_helper {
    pid_t pid;
    FILE *socket; /* only reading goes through its buffer */
    const char *if_dead;
} wk_helper;

bool wk_helper_start(wk_helper *helper, void (*serve)(int socket), const char *if_dead);
void wk_helper_stop(wk_helper *helper);

/* For the parent. These fail if the child has ended, with WICK_ERROR_FORMAT and `if_dead`. */
bool wk_helper_send(const wk_helper *helper, const void *bytes, size_t count);
bool wk_helper_receive(const wk_helper *helper, void *bytes, size_t count);

/* For the child, which ends if it computes for so long before the next call. */
void wk_helper_allow(int seconds);
