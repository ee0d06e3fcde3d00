/* A stand-in for NVML. Each answer is a file under $CLSCOUT_TEST_NVML, read anew on every call. A
 * card's handle is its number plus one, and that of its Nth MIG instance is 100 * (N + 1) more. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SUCCESS, NOT_SUPPORTED = 3, NOT_FOUND = 6, DRIVER_NOT_LOADED = 9 };
typedef uintptr_t Device;
typedef unsigned long long u64;

/* Reads one answer, and logs the question. The answers `crash` and `hang` do just that. */
static int text(Device device, const char *name, char *out, unsigned size) {
    char path[4096];
    snprintf(path, sizeof path, "%s/log", getenv("CLSCOUT_TEST_NVML"));
    FILE *file = fopen(path, "ab");
    fprintf(file, "%d %s\n", (int)device - 1, name);
    fclose(file);
    snprintf(path, sizeof path, "%s/%d.%s", getenv("CLSCOUT_TEST_NVML"), (int)device, name);
    if (!(file = fopen(path, "r"))) return NOT_SUPPORTED;
    out[fread(out, 1, size - 1, file)] = 0;
    fclose(file);
    if (!strcmp(out, "crash")) *(volatile int *)0 = 0;
    while (!strcmp(out, "hang")) sleep(1);
    return SUCCESS;
}

static int wide(Device device, const char *name, u64 *out) {
    char digits[64];
    return text(device, name, digits, sizeof digits) || !sscanf(digits, "%llu", out) ? NOT_SUPPORTED : SUCCESS;
}

static int narrow(Device device, const char *name, unsigned *out) {
    u64 number = 0;
    int status = wide(device, name, &number);
    *out = number;
    return status;
}

static int handle(Device device, Device *out) {
    char uuid[96];
    *out = device;
    return text(device, "uuid", uuid, sizeof uuid) ? NOT_FOUND : SUCCESS;
}

int nvmlInit_v2(void) {
    char word[16];
    return text(0, "init", word, sizeof word) ? SUCCESS : DRIVER_NOT_LOADED;
}
int nvmlShutdown(void) { return SUCCESS; }
int nvmlDeviceGetCount_v2(unsigned *count) { return *count = 8, SUCCESS; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, Device *out) { return handle(index + 1, out); }

int nvmlDeviceGetHandleByPciBusId_v2(const char *wanted, Device *out) {
    char address[32];
    for (Device device = 1; device <= 8; device++)
        if (!text(device, "pci", address, sizeof address) && !strcasecmp(address + 4, wanted))
            return handle(device, out);
    return NOT_FOUND;
}

struct Pci { char legacy[16]; unsigned domain, bus, device, id, subsystem; char address[32]; };
int nvmlDeviceGetPciInfo_v3(Device device, struct Pci *out) {
    out->id = 0x268410de;
    return text(device, "pci", out->address, sizeof out->address);
}

struct Memory { unsigned version; u64 total, reserved, free, used; };
int nvmlDeviceGetMemoryInfo_v2(Device device, struct Memory *out) {
    return wide(device, "total", &out->total) | wide(device, "free", &out->free);
}

int nvmlDeviceGetUUID(Device d, char *out, unsigned size) { return text(d, "uuid", out, size); }
int nvmlDeviceGetName(Device d, char *out, unsigned size) { return text(d, "name", out, size); }
int nvmlDeviceGetUtilizationRates(Device d, unsigned *out) { return narrow(d, "utilization", out); }
int nvmlDeviceGetTemperature(Device d, int sensor, unsigned *out) { return narrow(d, "temperature", out); }
int nvmlDeviceGetPowerUsage(Device d, unsigned *out) { return narrow(d, "milliwatts", out); }
int nvmlDeviceGetEnforcedPowerLimit(Device d, unsigned *out) { return narrow(d, "limit", out); }
int nvmlDeviceGetCurrentClocksThrottleReasons(Device d, u64 *out) { return wide(d, "reasons", out); }
int nvmlDeviceGetCurrPcieLinkGeneration(Device d, unsigned *out) { return narrow(d, "generation", out); }
int nvmlDeviceGetCurrPcieLinkWidth(Device d, unsigned *out) { return narrow(d, "width", out); }
int nvmlDeviceGetMaxPcieLinkGeneration(Device d, unsigned *out) { return narrow(d, "max_generation", out); }
int nvmlDeviceGetMaxPcieLinkWidth(Device d, unsigned *out) { return narrow(d, "max_width", out); }
int nvmlDeviceGetNumGpuCores(Device d, unsigned *out) { return narrow(d, "cores", out); }
int nvmlDeviceGetMemoryBusWidth(Device d, unsigned *out) { return narrow(d, "bus_bits", out); }
int nvmlDeviceGetMigMode(Device d, unsigned *now, unsigned *next) { return narrow(d, "mig", now); }
int nvmlDeviceGetMaxMigDeviceCount(Device d, unsigned *out) { return *out = 7, SUCCESS; }

int nvmlDeviceGetMigDeviceHandleByIndex(Device d, unsigned index, Device *out) {
    return handle(d + 100 * (index + 1), out);
}

/* Clock 2 is the memory's. */
int nvmlDeviceGetMaxClockInfo(Device d, int clock, unsigned *out) {
    return narrow(d, clock == 2 ? "memory_mhz" : "mhz", out);
}

/* Only uncorrected errors (1) since the driver was loaded (0) have an answer. */
int nvmlDeviceGetTotalEccErrors(Device d, int type, int counter, u64 *out) {
    return type == 1 && counter == 0 ? wide(d, "ecc", out) : NOT_SUPPORTED;
}

int nvmlDeviceGetComputeMode(Device d, unsigned *out) { return narrow(d, "mode", out); }

/* One process at most, which has `held` bytes. */
struct Process { unsigned pid; u64 bytes; unsigned gpu_instance, compute_instance; };
int nvmlDeviceGetComputeRunningProcesses_v3(Device d, unsigned *count, struct Process *out) {
    enum { INSUFFICIENT_SIZE = 7 };
    struct Process process = {0, 0, -1, -1};
    unsigned room = *count;
    *count = !narrow(d, "pid", &process.pid) && !wide(d, "held", &process.bytes);
    if (*count > room) return INSUFFICIENT_SIZE;
    if (*count) *out = process;
    return SUCCESS;
}
