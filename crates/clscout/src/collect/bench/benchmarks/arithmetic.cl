// Twelve independent chains of multiply-adds: enough to hide the latency of two FMA pipes, and few
// enough to fit, with both constants, in the sixteen vector registers of AVX2.
//
// The host defines NAME, SCALAR and VECTOR (the type computed in), STORED and STORED_VECTOR (the
// type in buffers), LOAD and STORE (which convert), STEP, and ROUND (SWEEP, many times).

#define CHAINS(DO) \
    DO(x0, x1) DO(x1, x2) DO(x2, x3) DO(x3, x4) DO(x4, x5) DO(x5, x6) \
    DO(x6, x7) DO(x7, x8) DO(x8, x9) DO(x9, x10) DO(x10, x11) DO(x11, x0)
#define START(x, next) VECTOR x = seed; seed += (VECTOR)((SCALAR)1);
#define SWEEP CHAINS(STEP)
#define SUM(x, next) sum += STORE(x);

// The hint stops Intel's compiler from vectorising the vectors again, which would spill them.
__kernel __attribute__((vec_type_hint(VECTOR)))
void NAME(__global const STORED_VECTOR *seeds, __global STORED_VECTOR *sums,
          STORED factor, STORED addend, uint rounds)
{
    const VECTOR a = (VECTOR)((SCALAR)factor), b = (VECTOR)((SCALAR)addend);
    VECTOR seed = LOAD(seeds[get_local_id(0)]);
    CHAINS(START)
    for (uint round = 0; round < rounds; round++) {
        ROUND
    }
    STORED_VECTOR sum = (STORED_VECTOR)((STORED)0);
    CHAINS(SUM)
    sums[get_global_id(0)] = sum;
}
