// Each work-group fills, or sums, one block of LOADS * ROUNDS vectors per work-item.
//
// The host defines those, VECTOR and its WIDTH, GROUP (the most work-items in a group), the strides
// of a load and a round, and the two factors that make up the data.

__kernel void fill_blocks(__global uint *data, uint first)
{
    const uint block = first + get_group_id(0), items = get_local_size(0);
    const uint start = block * items * (LOADS * ROUNDS * WIDTH) + get_local_id(0);
    for (uint step = 0; step < LOADS * ROUNDS * WIDTH; step++) {
        const uint word = start + step * items;
        data[word] = word * WORD_FACTOR + block * BLOCK_FACTOR;
    }
}

__kernel __attribute__((vec_type_hint(VECTOR)))
void sum_blocks(__global const VECTOR *restrict data, __global uint *restrict sums,
                uint first, uint blocks)
{
    const uint block = (first + (uint)get_group_id(0)) % blocks;
    const uint item = get_local_id(0), items = get_local_size(0);
    data += block * items * (LOADS * ROUNDS) + item;
    VECTOR sum = (VECTOR)(0);
    for (uint round = 0; round < ROUNDS; round++) {
#pragma unroll
        for (uint load = 0; load < LOADS; load++)
            sum += data[(round * ROUND_STRIDE + load * LOAD_STRIDE) * items];
    }

    // One write for the whole group: among reads, a write costs several times its size.
    __local uint partial[GROUP];
    partial[item] = SUM_LANES(sum);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0) {
        uint total = 0;
        for (uint other = 0; other < items; other++)
            total += partial[other];
        sums[block] = total;
    }
}
