#!/usr/bin/env bash
# Trains a 784-256-10 network on Fashion-MNIST to over 87% test accuracy, and saves it if asked.
# Usage: fashion_mnist.sh [TRAINING_IMAGES [EPOCHS [CHECKPOINT]]], by default 60000 and 2.
set -euo pipefail

count=${1:-60000} epochs=${2:-2} checkpoint=${3:-}
batch=200
first_rate=3000 # in millionths; it falls evenly to nothing
data=${FASHION_MNIST:-/usr/share/datasets/fashion-mnist}

job=fashion-$$
export WICK_SCOPE=$job
trap 'torch free --scope "$job"; torch free --scope "$job-epoch"' EXIT

# With a mean near 0 and a standard deviation near 1.
load_images() {
    torch load "$data/$1-images-idx3-ubyte.gz" | torch narrow 0 0 "$2" | torch flatten --start_dim 1 |
        torch sub 73.0 | torch div 90.0 | torch contiguous
}
load_labels() { torch load "$data/$1-labels-idx1-ubyte.gz" --dtype int64; }

images=$(load_images train "$count")
labels=$(load_labels train)
tests=$(load_images t10k 10000)
truth=$(load_labels t10k)

torch manual_seed 0
model=$({
    torch nn linear 784 256
    torch nn relu
    torch nn linear 256 10
} | torch nn sequential)
optimizer=$(torch nn adam "$model")

steps=$((epochs * ((count + batch - 1) / batch))) step=0
for ((epoch = 1; epoch <= epochs; epoch++)); do
    WICK_SCOPE=$job-epoch
    batches=$(torch randperm "$count" | torch split "$batch")
    for rows in $batches; do
        torch nn set_lr "$optimizer" "$((first_rate * (steps - step) / steps))e-6"
        wanted=$(torch index_select "$labels" "$rows")
        loss=$(torch index_select "$images" "$rows" | torch forward "$model" | torch cross_entropy "$wanted")
        torch backward "$loss"
        torch step "$optimizer"
        torch nn zero_grad "$optimizer"
        if ((++step % 100 == 0)); then echo "step $step of $steps: loss $(torch value "$loss")"; fi
    done
    right=$(torch forward "$model" "$tests" | torch argmax --dim 1 | torch eq "$truth" | torch sum --print)
    printf 'epoch %d: test accuracy %d.%02d%%\n' "$epoch" $((right / 100)) $((right % 100))
    torch free --scope "$WICK_SCOPE"
done
if [[ -n $checkpoint ]]; then torch nn save "$model" "$checkpoint"; fi
