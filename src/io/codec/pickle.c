/* The pickle machine: a stack, a stack of marks into it, and a memo. */
#include "io/codec/pickle.h"

#include "base/common.h"
#include "base/error.h"
#include "base/memory.h"
#include "io/codec/little_endian.h"

enum { OLDEST_PROTOCOL = 2, NEWEST_PROTOCOL = 5, FIRST_CAPACITY = 4096 };

enum { PROTO = 0x80, STOP = '.' }; /* the first and the last opcode */

typedef struct array {
    void *items;
    size_t count, bytes;
} array;

typedef struct machine {
    wk_scanner input;
    const char *instruction;
    wk_py_kind kind;  /* that the instruction makes or adds to */
    uint64_t operand; /* its number, length, count of values or index */
    array values, cells;
    array stack, marks, memo; /* of uint32_t */
} machine;

static bool fail_malformed(const machine *m, const char *how) {
    return wk_fail(WICK_ERROR_FORMAT, "its pickle is malformed at byte %td: %s",
                   m->instruction - m->input.start, how);
}

static bool append(array *list, const void *item, size_t size) {
    if (list->count == WK_MAX_PICKLE_VALUES)
        return wk_fail(WICK_ERROR_OVERFLOW, "its pickle has too many values; the limit is %d",
                       WK_MAX_PICKLE_VALUES);
    size_t used = list->count * size;
    if (list->bytes - used < size) {
        size_t bytes = used ? 2 * used : FIRST_CAPACITY;
        void *larger = wk_block_alloc(bytes);
        if (!larger) return false;
        if (used) memcpy(larger, list->items, used);
        wk_block_free(list->items, list->bytes);
        *list = (array){larger, list->count, bytes};
    }
    memcpy((char *)list->items + used, item, size);
    list->count++;
    return true;
}

static bool append_index(array *list, size_t index) {
    return append(list, &(uint32_t){(uint32_t)index}, sizeof(uint32_t));
}

static uint32_t *indices(const array *list) { return list->items; }

static wk_py_value *value_at(const machine *m, wk_py_id id) {
    return (wk_py_value *)m->values.items + id;
}

static bool take(machine *m, uint64_t length, wk_span *bytes) {
    if (length > (uint64_t)(m->input.end - m->input.at))
        return wk_fail(WICK_ERROR_FORMAT, "its pickle is cut short");
    *bytes = (wk_span){m->input.at, length};
    m->input.at += length;
    return true;
}

static bool push(machine *m, wk_py_value value) {
    return append(&m->values, &value, sizeof value) && append_index(&m->stack, m->values.count - 1);
}

/* What lies under the last mark is out of reach. */
static size_t reachable(const machine *m) {
    return m->stack.count - (m->marks.count ? indices(&m->marks)[m->marks.count - 1] : 0);
}

static bool require(const machine *m, size_t count) {
    return count <= reachable(m) || fail_malformed(m, "too few values on the stack");
}

static wk_py_id top(const machine *m) { return indices(&m->stack)[m->stack.count - 1]; }
static wk_py_id pop(machine *m) { return indices(&m->stack)[--m->stack.count]; }

/* Drops the last mark, and makes the count of values above it the operand. */
static bool unmark(machine *m) {
    if (m->marks.count == 0) return fail_malformed(m, "no mark on the stack");
    m->operand = reachable(m);
    m->marks.count--;
    return true;
}

static bool discard(machine *m) {
    if (!require(m, m->operand)) return false;
    m->stack.count -= m->operand;
    return true;
}

static bool mark(machine *m) { return append_index(&m->marks, m->stack.count); }
static bool pop_value_or_mark(machine *m) { return reachable(m) ? discard(m) : unmark(m); }
static bool duplicate(machine *m) { return require(m, 1) && append_index(&m->stack, top(m)); }

/* Moves the top of the stack to the end of a value's items. */
static bool move_items(machine *m, wk_py_value *owner) {
    if (!discard(m)) return false;
    for (size_t i = 0; i < m->operand; i++) {
        uint32_t at = (uint32_t)m->cells.count;
        wk_py_cell cell = {indices(&m->stack)[m->stack.count + i], 0};
        if (!append(&m->cells, &cell, sizeof cell)) return false;
        if (owner->last) ((wk_py_cell *)m->cells.items)[owner->last].next = at;
        if (!owner->first) owner->first = at;
        owner->last = at;
    }
    return true;
}

static bool collect(machine *m) {
    wk_py_value value = {.kind = m->kind, .keyed = m->kind == WK_PY_DICT};
    return move_items(m, &value) && push(m, value);
}

/* Adds to the value under the items, which is of this kind or else an object that acts like one. */
static bool extend(machine *m) {
    size_t count = m->operand;
    if (!require(m, count + 1)) return false;
    wk_py_value *owner = value_at(m, indices(&m->stack)[m->stack.count - count - 1]);
    bool keyed = m->kind == WK_PY_DICT;
    if ((owner->kind != m->kind && owner->kind != WK_PY_CALL) ||
        (owner->first && owner->keyed != keyed))
        return fail_malformed(m, "items for a value that cannot take them");
    if (keyed && count % 2) return fail_malformed(m, "a key without a value");
    owner->keyed = keyed;
    return move_items(m, owner);
}

static bool push_scalar(machine *m) {
    return push(m, (wk_py_value){.kind = m->kind, .integer = (int64_t)m->operand});
}

/* Two's complement, of any length. */
static bool push_signed(machine *m) {
    wk_span bytes;
    if (!take(m, m->operand, &bytes)) return false;
    if (bytes.length > 8) return push(m, (wk_py_value){.kind = WK_PY_NUMBER});
    uint64_t sign = bytes.length ? (uint64_t)1 << (8 * bytes.length - 1) : 0;
    uint64_t bits = wk_little_endian(bytes.data, (int)bytes.length);
    return push(m, (wk_py_value){.kind = WK_PY_INT, .integer = (int64_t)((bits ^ sign) - sign)});
}

static bool push_string(machine *m) {
    wk_py_value value = {.kind = m->kind};
    return take(m, m->operand, &value.text) && push(m, value);
}

static bool skip_bytes(machine *m) { return take(m, m->operand, &(wk_span){0}); }

static bool push_line(machine *m) {
    const char *end = memchr(m->input.at, '\n', (size_t)(m->input.end - m->input.at));
    m->operand = (uint64_t)((end ? end : m->input.end) - m->input.at);
    return push_string(m) && take(m, 1, &(wk_span){0});
}

static bool make_global(machine *m) {
    if (!require(m, 2)) return false;
    wk_py_id name = pop(m);
    wk_py_id module = pop(m);
    if (value_at(m, name)->kind != WK_PY_TEXT || value_at(m, module)->kind != WK_PY_TEXT)
        return fail_malformed(m, "a name that is not text");
    return push(m, (wk_py_value){.kind = WK_PY_GLOBAL, .global = {module, name}});
}

// NOLINTNEXTLINE(misc-redundant-expression): a line for the module and one for the name
static bool read_global(machine *m) { return push_line(m) && push_line(m) && make_global(m); }

static bool make_call(machine *m) {
    if (!require(m, 2)) return false;
    wk_py_id args = pop(m);
    wk_py_id function = pop(m);
    return push(m, (wk_py_value){.kind = WK_PY_CALL, .call = {function, args}});
}

static bool call_with_keywords(machine *m) { return collect(m) && make_call(m); }

static bool make_persistent(machine *m) {
    return require(m, 1) && push(m, (wk_py_value){.kind = WK_PY_PERSISTENT, .persistent = pop(m)});
}

static bool set_state(machine *m) {
    if (!require(m, 2)) return false;
    wk_py_id state = pop(m);
    wk_py_value *object = value_at(m, top(m));
    if (object->kind == WK_PY_CALL) object->call.state = state;
    return true;
}

/* Picklers number the memo from 0 or 1 up, so no true index exceeds the bytes before it. */
static bool remember(machine *m, uint64_t index) {
    if (!require(m, 1)) return false;
    if (index > (uint64_t)(m->input.at - m->input.start))
        return fail_malformed(m, "a memo index far ahead of the others");
    while (m->memo.count <= index) {
        if (!append_index(&m->memo, 0)) return false;
    }
    indices(&m->memo)[index] = top(m);
    return true;
}

static bool put(machine *m) { return remember(m, m->operand); }
static bool put_next(machine *m) { return remember(m, m->memo.count); }

static bool get(machine *m) {
    if (m->operand >= m->memo.count || indices(&m->memo)[m->operand] == 0)
        return fail_malformed(m, "a reference to a value that was never stored");
    return append_index(&m->stack, indices(&m->memo)[m->operand]);
}

/* By opcode, with the names of Python's pickle module. One of three things is the operand. */
static const struct instruction {
    bool (*run)(machine *m);
    wk_py_kind kind;
    uint8_t bytes;   /* the little-endian number of this width that follows */
    uint8_t implied; /* this number */
    bool to_mark;    /* the count of values above the last mark, which is dropped */
} instructions[256] = {
    [PROTO] = {.bytes = 1},
    [0x95] = {skip_bytes, .implied = 8},       /* FRAME */
    ['('] = {mark},                            /* MARK */
    ['0'] = {pop_value_or_mark, .implied = 1}, /* POP */
    ['1'] = {discard, .to_mark = true},        /* POP_MARK */
    ['2'] = {duplicate},                       /* DUP */
    ['q'] = {put, .bytes = 1},                 /* BINPUT */
    ['r'] = {put, .bytes = 4},                 /* LONG_BINPUT */
    [0x94] = {put_next},                       /* MEMOIZE */
    ['h'] = {get, .bytes = 1},                 /* BINGET */
    ['j'] = {get, .bytes = 4},                 /* LONG_BINGET */

    ['N'] = {push_scalar, WK_PY_NONE},                /* NONE */
    [0x88] = {push_scalar, WK_PY_BOOL, .implied = 1}, /* NEWTRUE */
    [0x89] = {push_scalar, WK_PY_BOOL},               /* NEWFALSE */
    ['K'] = {push_scalar, WK_PY_INT, .bytes = 1},     /* BININT1 */
    ['M'] = {push_scalar, WK_PY_INT, .bytes = 2},     /* BININT2 */
    ['G'] = {push_scalar, WK_PY_NUMBER, .bytes = 8},  /* BINFLOAT */
    ['J'] = {push_signed, .implied = 4},              /* BININT */
    [0x8a] = {push_signed, .bytes = 1},               /* LONG1 */
    [0x8b] = {push_signed, .bytes = 4},               /* LONG4 */
    ['U'] = {push_string, WK_PY_TEXT, .bytes = 1},    /* SHORT_BINSTRING */
    ['T'] = {push_string, WK_PY_TEXT, .bytes = 4},    /* BINSTRING */
    [0x8c] = {push_string, WK_PY_TEXT, .bytes = 1},   /* SHORT_BINUNICODE */
    ['X'] = {push_string, WK_PY_TEXT, .bytes = 4},    /* BINUNICODE */
    [0x8d] = {push_string, WK_PY_TEXT, .bytes = 8},   /* BINUNICODE8 */
    ['C'] = {push_string, WK_PY_BYTES, .bytes = 1},   /* SHORT_BINBYTES */
    ['B'] = {push_string, WK_PY_BYTES, .bytes = 4},   /* BINBYTES */
    [0x8e] = {push_string, WK_PY_BYTES, .bytes = 8},  /* BINBYTES8 */
    [0x96] = {push_string, WK_PY_BYTES, .bytes = 8},  /* BYTEARRAY8 */

    [')'] = {collect, WK_PY_TUPLE},                  /* EMPTY_TUPLE */
    [0x85] = {collect, WK_PY_TUPLE, .implied = 1},   /* TUPLE1 */
    [0x86] = {collect, WK_PY_TUPLE, .implied = 2},   /* TUPLE2 */
    [0x87] = {collect, WK_PY_TUPLE, .implied = 3},   /* TUPLE3 */
    ['t'] = {collect, WK_PY_TUPLE, .to_mark = true}, /* TUPLE */
    [']'] = {collect, WK_PY_LIST},                   /* EMPTY_LIST */
    ['a'] = {extend, WK_PY_LIST, .implied = 1},      /* APPEND */
    ['e'] = {extend, WK_PY_LIST, .to_mark = true},   /* APPENDS */
    ['}'] = {collect, WK_PY_DICT},                   /* EMPTY_DICT */
    ['s'] = {extend, WK_PY_DICT, .implied = 2},      /* SETITEM */
    ['u'] = {extend, WK_PY_DICT, .to_mark = true},   /* SETITEMS */
    [0x8f] = {collect, WK_PY_SET},                   /* EMPTY_SET */
    [0x90] = {extend, WK_PY_SET, .to_mark = true},   /* ADDITEMS */
    [0x91] = {collect, WK_PY_SET, .to_mark = true},  /* FROZENSET */

    ['c'] = {read_global, WK_PY_TEXT},                        /* GLOBAL */
    [0x93] = {make_global},                                   /* STACK_GLOBAL */
    ['R'] = {make_call},                                      /* REDUCE */
    [0x81] = {make_call},                                     /* NEWOBJ */
    [0x92] = {call_with_keywords, WK_PY_TUPLE, .implied = 2}, /* NEWOBJ_EX */
    ['b'] = {set_state},                                      /* BUILD */
    ['Q'] = {make_persistent},                                /* BINPERSID */
};

static bool fetch(machine *m, unsigned *opcode) {
    m->instruction = m->input.at;
    wk_span bytes;
    if (!take(m, 1, &bytes)) return false;
    *opcode = (unsigned char)bytes.data[0];
    const struct instruction *next = &instructions[*opcode];
    if (!take(m, next->bytes, &bytes)) return false;
    m->kind = next->kind;
    m->operand = next->bytes ? wk_little_endian(bytes.data, next->bytes) : next->implied;
    return true;
}

static bool run(machine *m) {
    unsigned opcode;
    if (!fetch(m, &opcode)) return false;
    if (opcode != PROTO || m->operand < OLDEST_PROTOCOL || m->operand > NEWEST_PROTOCOL)
        return wk_fail(WICK_ERROR_FORMAT, "its pickle is not of a protocol from %d to %d",
                       OLDEST_PROTOCOL, NEWEST_PROTOCOL);
    while (fetch(m, &opcode)) {
        if (opcode == STOP) return require(m, 1);
        if (!instructions[opcode].run)
            return wk_fail(WICK_ERROR_FORMAT,
                           "its pickle has the unknown opcode 0x%02x at byte %td", opcode,
                           m->instruction - m->input.start);
        if ((instructions[opcode].to_mark && !unmark(m)) || !instructions[opcode].run(m)) break;
    }
    return false;
}

bool wk_pickle_read(wk_pickle *pickle, wk_span bytes) {
    machine m = {.input = {bytes.data, bytes.data, bytes.data + bytes.length}};
    bool ok = append(&m.values, &(wk_py_value){0}, sizeof(wk_py_value)) &&
              append(&m.cells, &(wk_py_cell){0}, sizeof(wk_py_cell)) && run(&m);
    *pickle = (wk_pickle){m.values.items,
                          m.cells.items,
                          m.values.count,
                          m.values.bytes,
                          m.cells.bytes,
                          ok ? top(&m) : 0,
                          (size_t)(m.input.at - m.input.start)};
    wk_block_free(m.stack.items, m.stack.bytes);
    wk_block_free(m.marks.items, m.marks.bytes);
    wk_block_free(m.memo.items, m.memo.bytes);
    if (!ok) wk_pickle_free(pickle);
    return ok;
}

void wk_pickle_free(wk_pickle *pickle) {
    wk_block_free(pickle->values, pickle->value_bytes);
    wk_block_free(pickle->cells, pickle->cell_bytes);
    *pickle = (wk_pickle){0};
}

int wk_py_unpack(const wk_pickle *pickle, const wk_py_value *tuple, const wk_py_value **items,
                 int room) {
    for (int i = 0; i < room; i++) items[i] = &pickle->values[0];
    if (tuple->kind != WK_PY_TUPLE) return -1;
    int count = 0;
    for (uint32_t at = tuple->first; at; at = pickle->cells[at].next) {
        if (count == room) return -1;
        items[count++] = &pickle->values[pickle->cells[at].item];
    }
    return count;
}

int wk_py_counts(const wk_pickle *pickle, const wk_py_value *tuple, int64_t *counts) {
    const wk_py_value *items[WICK_MAX_DIMS];
    int ndim = wk_py_unpack(pickle, tuple, items, WICK_MAX_DIMS);
    for (int d = 0; d < ndim; d++) {
        if (!wk_py_is_count(items[d])) return -1;
        counts[d] = items[d]->integer;
    }
    return ndim;
}

bool wk_py_calls(const wk_pickle *pickle, wk_py_call call, const char *package, const char *names) {
    wk_span module = wk_py_module(pickle, call.function);
    const char *dot = memchr(module.data, '.', module.length);
    if (dot) module.length = (size_t)(dot - module.data);
    return wk_span_is(module, package) && wk_lists(names, wk_py_name(pickle, call.function), false);
}
