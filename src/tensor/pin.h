/* What must precede writing to a storage that has been used. */
#pragma once

#include "tensor/storage.h"

/* Keeps the storage from being moved out. False if that has happened, and it must be copied. */
bool wk_storage_pin(wk_storage *storage);
