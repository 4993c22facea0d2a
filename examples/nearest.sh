#!/usr/bin/env bash
# Gives each Fashion-MNIST test image the label of its nearest training image, and prints how many
# are right. Usage: nearest.sh [TEST_IMAGES [TRAINING_IMAGES]], by default all of both.
set -euo pipefail

test_count=${1:-10000} training_count=${2:-60000}

cd "${FASHION_MNIST:-/usr/share/datasets/fashion-mnist}"
export WICK_SCOPE=nearest-$$
trap 'torch free --scope "$WICK_SCOPE" >/dev/null' EXIT

images() { torch load "$1-images-idx3-ubyte.gz" | torch flatten --start_dim 1 | torch narrow 0 0 "$2"; }
truth=$(torch load t10k-labels-idx1-ubyte.gz | torch narrow 0 0 "$test_count")

# knn gives the distances, then the rows.
torch knn "$(images t10k "$test_count")" "$(images train "$training_count")" 1 | tail -n 1 |
    torch flatten | torch index_select train-labels-idx1-ubyte.gz - | torch eq "$truth" |
    torch sum | torch value
