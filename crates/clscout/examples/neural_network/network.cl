// A network with one hidden layer of tanh units and one linear output, trained on squared error.
//
// INPUTS, HIDDEN and SAMPLES come from the build options. The weights are, in order: for each
// hidden unit its input weights and its bias, then the output's weights and its bias.

#define UNIT (INPUTS + 1)
#define OUTPUT (HIDDEN * UNIT)

// The hidden layer. One work-item for each unit of each sample.
kernel void layer(global const float *weights, global const float *inputs, global float *hidden)
{
    size_t unit = get_global_id(0), sample = get_global_id(1);
    float sum = weights[unit * UNIT + INPUTS];
    for (int i = 0; i < INPUTS; i++)
        sum += weights[unit * UNIT + i] * inputs[sample * INPUTS + i];
    hidden[sample * HIDDEN + unit] = tanh(sum);
}

// The forward pass from there: how far each output is from its target. One work-item a sample.
kernel void forward(global const float *weights, global const float *hidden,
                    global const float *targets, global float *errors)
{
    size_t sample = get_global_id(0);
    float sum = weights[OUTPUT + HIDDEN];
    for (int unit = 0; unit < HIDDEN; unit++)
        sum += weights[OUTPUT + unit] * hidden[sample * HIDDEN + unit];
    errors[sample] = sum - targets[sample];
}

// The backward pass: the gradient of the mean squared error, and one step against it. One
// work-item a weight. The step goes to a second buffer, as other work-items still read the first.
kernel void backward(global const float *weights, global const float *inputs,
                     global const float *hidden, global const float *errors, float rate,
                     global float *gradients, global float *next_weights)
{
    size_t weight = get_global_id(0);
    float sum = 0.0f;
    for (int sample = 0; sample < SAMPLES; sample++) {
        float slope; // of this sample's output, along this weight
        if (weight < OUTPUT) {
            size_t unit = weight / UNIT, i = weight % UNIT;
            float activation = hidden[sample * HIDDEN + unit];
            float input = i < INPUTS ? inputs[sample * INPUTS + i] : 1.0f;
            slope = weights[OUTPUT + unit] * (1.0f - activation * activation) * input;
        } else {
            size_t unit = weight - OUTPUT;
            slope = unit < HIDDEN ? hidden[sample * HIDDEN + unit] : 1.0f;
        }
        sum += errors[sample] * slope;
    }
    gradients[weight] = 2.0f * sum / SAMPLES;
    next_weights[weight] = weights[weight] - rate * gradients[weight];
}
