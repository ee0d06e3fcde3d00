/* Becomes bcryptprimitives.dll in the Wine prefix of the tests. Every Rust program imports that
 * library, and Wine 8 lacks it. So it is also where a process joins its test machine. */

#include <stdio.h>
#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID bytes, ULONG length);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T length) {
    return SystemFunction036(bytes, length);
}

/* Puts the machine's key in the place of HKEY_LOCAL_MACHINE, for this process alone. */
static BOOL take_registry(const WCHAR *path) {
    HKEY key;
    return !RegOpenKeyExW(HKEY_CURRENT_USER, path, 0, KEY_ALL_ACCESS, &key) &&
           !RegOverridePredefKey(HKEY_LOCAL_MACHINE, key);
}

/* Makes the file processes\PID, which goes away when the process ends, however it does. */
static void note_process(const WCHAR *folder) {
    WCHAR file[MAX_PATH + 32];
    swprintf(file, ARRAYSIZE(file), L"%ls\\processes\\%lu", folder, GetCurrentProcessId());
    CreateFileW(file, GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                CREATE_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, NULL);
}

/* Loads the machine's copy of pretend.c, if it has one. */
static void pretend(const WCHAR *folder) {
    WCHAR file[MAX_PATH + 32];
    swprintf(file, ARRAYSIZE(file), L"%ls\\pretend.dll", folder);
    LoadLibraryW(file);
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, LPVOID reserved) {
    WCHAR text[MAX_PATH];
    if (reason != DLL_PROCESS_ATTACH) return TRUE;
    if (GetEnvironmentVariableW(L"CLSCOUT_TEST_MACHINE", text, MAX_PATH)) {
        note_process(text);
        pretend(text);
    }
    return !GetEnvironmentVariableW(L"CLSCOUT_TEST_REGISTRY", text, MAX_PATH) || take_registry(text);
}
