/* Each runs in an empty folder, but for the readers, whose folder holds the samples. */
#pragma once

void sweep_ops(void), sweep_large(void);
void sweep_objects(void), sweep_reducers(void), sweep_modules(void), sweep_first_uses(void);
void sweep_readers(void), sweep_writers(void);
