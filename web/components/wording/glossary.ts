/** Each term's name and its meaning, for a reader who has never trained a model. */
export const glossary = {
  layout: [
    'Layout',
    'One way to split a training job over the GPUs: how many copies of the model there are, and how each copy is cut up. Its numbers, the degrees, multiply to the number of GPUs.',
  ],
  degree: [
    'Degree',
    'How many ways one kind of split goes. In “dp 8 · tp 4” the degrees are 8 and 4: eight copies of the model, each cut across four GPUs.',
  ],
  replica: ['Replica', 'One copy of the model, with the GPUs that share it: tp × pp × cp of them.'],
  dp: [
    'Data parallelism (dp)',
    'Several copies of the model, each reading different text. Once a step they average what they have learned. It is the cheapest split, but every copy must fit in memory.',
  ],
  tp: [
    'Tensor parallelism (tp)',
    'Each layer’s matrices are cut across several GPUs. That divides memory, but the GPUs must add up their results at every layer, so it wants the fast links inside one machine.',
  ],
  pp: [
    'Pipeline parallelism (pp)',
    'The layers are dealt out to stages, like an assembly line. Stages talk little, but stand idle while the line fills and drains.',
  ],
  vpp: [
    'Virtual pipeline stages (vpp)',
    'Each pipeline stage holds vpp separate runs of layers, and not one. The line then fills sooner, so stages wait less, but they send more messages.',
  ],
  cp: [
    'Context parallelism (cp)',
    'Each sequence is cut into pieces on different GPUs, which pass keys and values around for attention. It is how very long sequences fit.',
  ],
  ep: [
    'Expert parallelism (ep)',
    'In an MoE model, the experts live on different GPUs, and an all-to-all takes each token to the ones it needs.',
  ],
  etp: [
    'Expert tensor parallelism (etp)',
    'The number of GPUs across which each expert’s matrices are cut.',
  ],
  zero: [
    'ZeRO',
    'Copies of the model share their state instead of each holding all of it: stage 1 shares the optimizer, stage 2 also the gradients, and stage 3 (FSDP) also the weights. “Over 32” means sharing only within groups of 32 GPUs, which is HSDP.',
  ],
  recompute: [
    'Recompute',
    'Drops activations in the forward pass and computes them again in the backward pass, which trades time for memory.',
  ],
  micro_batch: [
    'Micro-batch',
    'The sequences that one copy of the model works on at once. A step adds up the gradients of several micro-batches.',
  ],
  bubble: [
    'Pipeline bubble',
    'The time for which pipeline stages wait, at the start and the end of each step.',
  ],
  activations: [
    'Activations',
    'What each layer computed in the forward pass, kept for the backward pass. They grow with the sequence length.',
  ],
  step: ['Step', 'One update of the weights: the job reads a batch of text, and learns from it.'],
  gradients: [
    'Gradients',
    'A number for each weight that says how to change it. The backward pass works them out.',
  ],
  optimizer_state: [
    'Optimizer state',
    'The running averages and the precise copy that the optimizer keeps for each weight. It is often several times the size of the weights.',
  ],
  logits: [
    'Logits',
    'The model’s score for every word of its vocabulary, at every token. With long sequences they take much memory.',
  ],
  seq: [
    'Sequence length',
    'The tokens in one training example. A token is roughly a short word, and 1K is 1,024 of them.',
  ],
  phase: [
    'Phase',
    'A stretch of the run with one sequence length. Most models train on short sequences first and long ones last.',
  ],
  batch: ['Batch', 'The tokens that go into one update of the weights, over all GPUs.'],
  node: [
    'Node',
    'One machine. Its GPUs are joined by NVLink or PCIe, and it reaches other nodes through its NICs, over InfiniBand or Ethernet.',
  ],
  nvlink: [
    'NVLink',
    'NVIDIA’s direct link between the GPUs of a node or a rack. It is typically several times as fast as the network between nodes.',
  ],
  infiniband: [
    'InfiniBand',
    'The network that joins the nodes of most large clusters. RoCE does the same job over Ethernet.',
  ],
  nic: [
    'Network interface card (NIC)',
    'A node’s port to the network. A training node often has one for each GPU, such as 400 Gbit/s.',
  ],
  hbm: [
    'High-bandwidth memory (HBM)',
    'A GPU’s own memory, which must hold its weights, gradients, optimizer state and activations.',
  ],
  all_reduce: [
    'All-reduce',
    'An exchange in which a group of GPUs add up their numbers, and each ends with the sum.',
  ],
  all_to_all: [
    'All-to-all',
    'An exchange in which each GPU of a group sends a different piece to each of the others.',
  ],
  nccl: [
    'NCCL',
    'NVIDIA’s library of exchanges among GPUs, such as all-reduce. It runs them over NVLink and the network.',
  ],
  moe: [
    'Mixture of experts (MoE)',
    'A model whose layers hold many small networks, the experts, of which each token uses a few.',
  ],
  gemm: ['GEMM', 'A matrix multiplication, which is most of the arithmetic of training.'],
  checkpoint: [
    'Checkpoint',
    'The weights and optimizer state, saved to storage. After a failure the job starts again from the last one.',
  ],
  throughput: ['Throughput', 'Tokens trained on each second, over the whole cluster.'],
  mfu: [
    'Model FLOPs utilisation (MFU)',
    'The model’s own arithmetic as a share of the GPUs’ dense BF16 peak. Recomputed work does not count.',
  ],
  adaptive: ['Adaptive', 'Changes layout between phases whenever the change pays for itself.'],
  static_small: [
    'Static-small',
    'The first phase’s best layout, held for the whole run. It stops where it runs out of memory.',
  ],
  static_robust: [
    'Static-robust',
    'The one layout that is best over the whole run, among those that fit every phase. It is the baseline for the speedup, unless you give your own layout.',
  ],
  switch: [
    'Switch',
    'A change of layout in mid-run. Training stalls while weights and optimizer state move to their new GPUs.',
  ],
  reshard: [
    'Reshard',
    'To move weights and optimizer state straight to the GPUs of a new layout, without a restart.',
  ],
  retune: [
    'Retune',
    'To change the settings that move no weights, such as the micro-batch and recompute, and keep the layout’s degrees.',
  ],
  controller: [
    'Controller',
    'The program that watches a job’s speed as it runs, and decides when to switch.',
  ],
  break_even: [
    'Break-even switch cost',
    'The stall for each switch at which changing layout gains nothing over staying put.',
  ],
  greedy: ['Greedy', 'A controller that takes whichever layout looks fastest right now.'],
  hysteresis: [
    'Hysteresis',
    'A controller that switches only after the gain has stayed above a threshold for some time.',
  ],
  dwell: [
    'Dwell',
    'How long another layout must go on looking faster before hysteresis switches to it.',
  ],
  payback: [
    'Payback',
    'A controller that adds up the time that another layout would have saved, and switches once that would have paid for the switch.',
  ],
  optimal: [
    'Optimal',
    'The best schedule for one who knows the whole run in advance. No real controller can beat it.',
  ],
  teaching: [
    'Teaching formula',
    'A step’s time in four terms, which you can check with a pencil. It shows why the best layout moves, and overstates how much that gains.',
  ],
  predictor: [
    'The predictor',
    'Shardshift’s formulas for the time and memory of a real training step. Their constants are fitted to published runs.',
  ],
  error: [
    'The prediction’s error',
    'Nine measured steps in ten land within this share of the predicted time. Your own measured runs narrow it.',
  ],
  lora: [
    'LoRA',
    'Freezes the model’s weights, and trains small matrices beside them, the adapters. That needs far less memory.',
  ],
  qlora: [
    'QLoRA',
    'LoRA with the frozen weights held in 4 bits, which saves more memory and costs a little speed.',
  ],
  offload: [
    'Offload',
    'Keeps some of the job’s memory in the server’s own RAM, and copies it to the GPU when it is needed.',
  ],
  tie: [
    'Tie',
    'Closer to the fastest layout than the predictor can tell apart. Among ties, prefer the simplest.',
  ],
  tight: [
    'Tight',
    'So near the GPU’s memory (HBM) that measured runs have failed there. Try it before you rely on it.',
  ],
  safe: [
    'Safe',
    'It fits and leaves a margin of the GPU’s memory free, since real runs can need more than predicted. A plan takes only safe layouts where there are any.',
  ],
  plain: [
    'Plain layout',
    'It uses every node and keeps your batch. Its tp, pp and cp are each a power of two or three times one, or its pp divides the layers.',
  ],
  dispatcher: [
    'Dispatcher',
    'How tokens reach their experts. NCCL’s all-to-all sends a copy for each expert. DeepEP and HybridEP cross the network once for each node.',
  ],
  ep_overlap: [
    'Expert overlap',
    'One micro-batch’s tokens travel to their experts while another computes. It hides traffic, and keeps more activations.',
  ],
  recompute_modules: [
    'Recomputed modules',
    'The parts of each layer that selective recompute runs again, by Megatron’s names. The cheapest free memory for almost no time.',
  ],
  tail: [
    'Tail',
    'How widely the documents’ lengths spread: σ is the standard deviation of their logarithm. At 0 all are equal. At 1.5, one in a hundred is over 30 times the median.',
  ],
  calibration: [
    'Calibration',
    'Step times that you measured on your own cluster. Every answer is refitted to them.',
  ],
} as const satisfies Record<string, readonly [string, string]>;

export type TermName = keyof typeof glossary;
