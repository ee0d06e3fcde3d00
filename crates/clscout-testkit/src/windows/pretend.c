/* Gives a process what Wine 8 cannot: display adapters, an app package, and a token that is not
 * elevated. It replaces those imports in the program and in the real loader, so both get the same
 * answers. They come from the key Pretend of the machine's registry, which pretend.rs writes. */

#include <windows.h>

#include <cfgmgr32.h>
#include <stdio.h>

/* A device's handle and its id are the number of its key. Number 0 has what belongs to no device. */
static BOOL get(DEVINST device, const WCHAR *name, void *data, DWORD *size) {
    WCHAR key[32];
    swprintf(key, ARRAYSIZE(key), L"Pretend\\%lu", device);
    return !RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_ANY, NULL, data, size);
}

static DWORD number(DEVINST device, const WCHAR *name) {
    DWORD value = 0, size = sizeof value;
    return get(device, name, &value, &size) ? value : 0;
}

static BOOL text(DEVINST device, const WCHAR *name, WCHAR out[MAX_PATH]) {
    DWORD size = MAX_PATH * sizeof *out;
    return get(device, name, out, &size);
}

/* The first device after `last` that has this parent. Adapters have none. */
static CONFIGRET next(DEVINST *found, DEVINST parent, DEVINST last) {
    for (DEVINST device = last + 1; device <= number(0, L"devices"); device++) {
        if (number(device, L"parent") != parent) continue;
        *found = device;
        return CR_SUCCESS;
    }
    return CR_NO_SUCH_DEVNODE;
}

static CONFIGRET WINAPI list_size(ULONG *length, const WCHAR *class, ULONG flags) {
    *length = 256;
    return CR_SUCCESS;
}

static CONFIGRET WINAPI list(const WCHAR *class, WCHAR *ids, ULONG length, ULONG flags) {
    BOOL is_display = !_wcsicmp(class, L"{4d36e968-e325-11ce-bfc1-08002be10318}");
    for (DEVINST device = 0; is_display && next(&device, 0, device) == CR_SUCCESS;)
        if (!number(device, L"absent") || !(flags & 0x100 /* CM_GETIDLIST_FILTER_PRESENT */))
            ids += swprintf(ids, 8, L"%lu", device) + 1;
    *ids = 0;
    return CR_SUCCESS;
}

static CONFIGRET WINAPI locate(DEVINST *device, const WCHAR *id, ULONG flags) {
    *device = _wtoi(id);
    return CR_SUCCESS;
}

static CONFIGRET WINAPI id_of(DEVINST device, WCHAR *id, ULONG length, ULONG flags) {
    swprintf(id, 8, L"%lu", device);
    return CR_SUCCESS;
}

static CONFIGRET WINAPI child(DEVINST *found, DEVINST device, ULONG flags) {
    return next(found, device, 0);
}

static CONFIGRET WINAPI sibling(DEVINST *found, DEVINST device, ULONG flags) {
    return next(found, number(device, L"parent"), device);
}

static CONFIGRET WINAPI status(ULONG *bits, ULONG *problem, DEVINST device, ULONG flags) {
    *problem = number(device, L"problem");
    *bits = *problem ? DN_HAS_PROBLEM : DN_STARTED;
    return CR_SUCCESS;
}

static CONFIGRET WINAPI property(DEVINST device, ULONG id, ULONG *type, void *data, ULONG *size,
                                 ULONG flags) {
    const WCHAR *name = id == CM_DRP_DEVICEDESC   ? L"description"
                        : id == CM_DRP_HARDWAREID ? L"hardware"
                        : id == CM_DRP_CLASSGUID  ? L"class"
                        : id == CM_DRP_DRIVER     ? L"driver"
                        : id == CM_DRP_BUSNUMBER  ? L"bus"
                        : id == CM_DRP_ADDRESS    ? L"address"
                                                  : L"unknown";
    return get(device, name, data, size) ? CR_SUCCESS : CR_NO_SUCH_VALUE;
}

static CONFIGRET WINAPI open_key(DEVINST device, REGSAM access, ULONG profile, ULONG disposition,
                                 HKEY *key, ULONG flags) {
    WCHAR path[2 * MAX_PATH] = L"SYSTEM\\CurrentControlSet\\Control\\Class\\";
    BOOL is_open = text(device, L"driver", path + wcslen(path)) &&
                   !RegOpenKeyExW(HKEY_LOCAL_MACHINE, path, 0, access, key);
    return is_open ? CR_SUCCESS : CR_NO_SUCH_REGISTRY_KEY;
}

/* Copies one of the package's texts, or asks for more room. */
static LONG package_text(const WCHAR *name, UINT32 *length, WCHAR *out) {
    WCHAR value[MAX_PATH];
    UINT32 room = *length;
    *length = text(0, name, value) ? wcslen(value) + 1 : 0;
    if (room < *length) return ERROR_INSUFFICIENT_BUFFER;
    if (*length) wcscpy(out, value);
    return ERROR_SUCCESS;
}

static LONG WINAPI packages(const WCHAR *family, UINT32 *count, WCHAR **names, UINT32 *length,
                            WCHAR *buffer) {
    BOOL is_ours = !wcscmp(family, L"Microsoft.D3DMappingLayers_8wekyb3d8bbwe");
    LONG result = package_text(is_ours ? L"package" : L"unknown", length, buffer);
    *count = *length > 0;
    if (result == ERROR_SUCCESS && *count) names[0] = buffer;
    return result;
}

static LONG WINAPI package_path(const WCHAR *name, UINT32 *length, WCHAR *path) {
    WCHAR own[MAX_PATH];
    if (!text(0, L"package", own) || wcscmp(own, name)) return ERROR_NOT_FOUND;
    return package_text(L"folder", length, path);
}

static BOOL WINAPI token(HANDLE handle, TOKEN_INFORMATION_CLASS class, void *data, DWORD room,
                         DWORD *size) {
    if (!GetTokenInformation(handle, class, data, room, size)) return FALSE;
    if (class == TokenIntegrityLevel && number(0, L"ordinary"))
        *GetSidSubAuthority(((TOKEN_MANDATORY_LABEL *)data)->Label.Sid, 0) =
            SECURITY_MANDATORY_MEDIUM_RID;
    return TRUE;
}

static void *replacement(const char *name);

static void *WINAPI find(HMODULE module, const char *name) {
    void *ours = IS_INTRESOURCE(name) ? NULL : replacement(name);
    return ours ? ours : GetProcAddress(module, name);
}

static void *replacement(const char *name) {
    const struct {
        const char *name;
        void *function;
    } all[] = {
        {"CM_Get_Device_ID_List_SizeW", list_size},
        {"CM_Get_Device_ID_ListW", list},
        {"CM_Locate_DevNodeW", locate},
        {"CM_Get_Device_IDW", id_of},
        {"CM_Get_Child", child},
        {"CM_Get_Sibling", sibling},
        {"CM_Get_DevNode_Status", status},
        {"CM_Get_DevNode_Registry_PropertyW", property},
        {"CM_Open_DevNode_Key", open_key},
        {"GetPackagesByPackageFamily", packages},
        {"GetPackagePathByFullName", package_path},
        {"GetTokenInformation", token},
        {"GetProcAddress", find},
    };
    for (size_t i = 0; i < ARRAYSIZE(all); i++)
        if (!strcmp(all[i].name, name)) return all[i].function;
    return NULL;
}

static void replace_imports(HMODULE module) {
    BYTE *base = (BYTE *)module;
    IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    DWORD table = headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    for (IMAGE_IMPORT_DESCRIPTOR *library = (void *)(base + table); library->Name; library++) {
        ULONG_PTR *names = (void *)(base + library->OriginalFirstThunk);
        void **slots = (void *)(base + library->FirstThunk);
        for (; *names; names++, slots++) {
            if (IMAGE_SNAP_BY_ORDINAL(*names)) continue;
            void *ours = replacement((char *)((IMAGE_IMPORT_BY_NAME *)(base + *names))->Name);
            DWORD before;
            if (ours && VirtualProtect(slots, sizeof *slots, PAGE_READWRITE, &before)) *slots = ours;
        }
    }
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, LPVOID reserved) {
    if (reason != DLL_PROCESS_ATTACH) return TRUE;
    replace_imports(GetModuleHandleW(NULL));
    replace_imports(LoadLibraryW(L"OpenCL.dll"));
    return TRUE;
}
