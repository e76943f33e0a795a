#!/bin/bash
#SBATCH --job-name=pretrain
#SBATCH --nodes=16
#SBATCH --gres=gpu:8

set -euo pipefail
export CUDA_DEVICE_MAX_CONNECTIONS=1
CHECKPOINTS=$1
MASTER_ADDR=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | head -n 1)
SIZE=${SIZE:-70B}
TP=8; PP=4   # don't go above a node
SEQ=$((8 * 1024))

if [ "$SIZE" = "8B" ]; then
    LAYERS=32 HIDDEN=4096 FFN=14336 HEADS=32
elif [[ $SIZE == 70B ]]; then
    LAYERS=80 HIDDEN=8192 FFN=28672 HEADS=64
else
    echo "Unknown size, try --num-layers 1"; exit 1
fi

MODEL_ARGS=(
    --num-layers $LAYERS
    --hidden-size "${HIDDEN}"
    --ffn_hidden_size=$FFN
    --num-attention-heads $HEADS
    --group-query-attention --num-query-groups 8
    # --num-experts 8
    --swiglu --normalization RMSNorm --disable-bias-linear
    --position-embedding-type rope --max-position-embeddings 131072
    --untie-embeddings-and-output-weights --vocab-size 128256
)

LAYOUT="--tensor-model-parallel-size $TP \
    --pipeline-model-parallel-size $PP \
    --sequence-parallel --use-distributed-optimizer"
LAYOUT+=" --recompute-granularity full --recompute-method uniform --recompute-num-layers 1"

srun torchrun --nnodes $SLURM_NNODES --nproc_per_node 8 --master_addr $MASTER_ADDR \
    pretrain_gpt.py "${MODEL_ARGS[@]}" $LAYOUT \
    --seq-length $SEQ --micro-batch-size 1 --global-batch-size 512 \
    --train-iters 10000 --lr 1.5e-4 --bf16 --overlap-grad-reduce --overlap-param-gather \
    --save $CHECKPOINTS 2>&1 | tee train.log
