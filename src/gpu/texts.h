/* The kernels' texts, as the build embeds them. */
#pragma once

typedef struct wk_gpu_text {
    const char *prefix; /* of its names in a program, such as "pointwise_f32_f32_" */
    const char *text;   /* preprocessed: declarations at file scope, each before its uses */
} wk_gpu_text;

extern const wk_gpu_text wk_gpu_texts[]; /* ends with a NULL prefix */
extern const char wk_gpu_prelude[];
