/* A layer that changes nothing. A copy with "crash" in its path crashes as the loader starts it. */

#include <windows.h>

static WCHAR path[MAX_PATH];

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, LPVOID reserved) {
    return GetModuleFileNameW(module, path, MAX_PATH) > 0;
}

__declspec(dllexport) int clGetLayerInfo(UINT id, size_t room, UINT *version, size_t *size) {
    *version = 100; /* CL_LAYER_API_VERSION_100 */
    return 0;
}

__declspec(dllexport) int clInitLayerWithProperties(UINT length, const void *next, UINT *our_length,
                                                    const void **our_table, const void *properties) {
    if (wcsstr(path, L"crash")) *(volatile int *)NULL = 0;
    *our_length = length;
    *our_table = next;
    return 0;
}
