#!/usr/bin/env bash
# Gives each Fashion-MNIST test image the label of its nearest training image, and prints how many
# are right. Usage: nearest.sh [TEST_IMAGES [TRAINING_IMAGES]], by default all of both.
set -euo pipefail

test_count=${1:-10000} training_count=${2:-60000}
piece=1000 # test images at a time: their distances take 240 MB

cd "${FASHION_MNIST:-/usr/share/datasets/fashion-mnist}"
export WICK_SCOPE=nearest-$$
trap 'torch free --scope "$WICK_SCOPE" >/dev/null' EXIT

training=$(torch load train-images-idx3-ubyte.gz | torch flatten --start_dim 1 |
    torch narrow 0 0 "$training_count")
labels=$(torch load train-labels-idx1-ubyte.gz)
tests=$(torch load t10k-images-idx3-ubyte.gz | torch flatten --start_dim 1)
truth=$(torch load t10k-labels-idx1-ubyte.gz)

right=0
for ((first = 0; first < test_count; first += piece)); do
    count=$((test_count - first < piece ? test_count - first : piece))
    guesses=$(torch narrow "$tests" 0 "$first" "$count" | torch cdist - "$training" |
        torch argmin --dim 1 | torch index_select "$labels" -)
    hits=$(torch narrow "$truth" 0 "$first" "$count" | torch eq "$guesses" | torch sum | torch value)
    right=$((right + hits))
done
echo "$right"
