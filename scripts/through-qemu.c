/* Lets a program start one for aarch64, where the kernel has no handler for those. Under qemu.sh
 * every program of either processor preloads this library, which puts qemu in front of the command. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_WORDS = 1024 };
typedef char *const Words[];

/* The file that `execvp` would start. It allocates nothing, since it runs after a fork. */
static void locate(const char *name, char file[PATH_MAX]) {
    const char *folder = strchr(name, '/') ? NULL : getenv("PATH");
    while (folder) {
        snprintf(file, PATH_MAX, "%.*s/%s", (int)strcspn(folder, ":"), folder, name);
        if (!access(file, X_OK)) return;
        if ((folder = strchr(folder, ':'))) folder++;
    }
    snprintf(file, PATH_MAX, "%s", name);
}

static int is_aarch64(const char *file) {
    Elf64_Ehdr header = {0};
    int descriptor = open(file, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return 0;
    ssize_t length = read(descriptor, &header, sizeof header);
    close(descriptor);
    return length == sizeof header && header.e_machine == EM_AARCH64;
}

/* Fills `words` with qemu's command line, if the program needs it. */
static int wrap(const char *name, Words given, char file[PATH_MAX], char *words[MAX_WORDS]) {
    locate(name, file);
    if (!is_aarch64(file)) return 0;
    char *start[] = {QEMU, "-0", given[0], file};
    memcpy(words, start, sizeof start);
    for (int at = 1; (words[at + 3] = given[at]); at++)
        if (at + 4 == MAX_WORDS) abort();
    return 1;
}

int execve(const char *name, Words given, Words variables) {
    char file[PATH_MAX], *words[MAX_WORDS];
    typeof(execve) *real = dlsym(RTLD_NEXT, "execve");
    if (wrap(name, given, file, words)) name = QEMU, given = words;
    return real(name, given, variables);
}

int execvp(const char *name, Words given) {
    char file[PATH_MAX], *words[MAX_WORDS];
    return wrap(name, given, file, words) ? execv(QEMU, words) : execvpe(name, given, environ);
}

int posix_spawnp(pid_t *process, const char *name, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, Words given, Words variables) {
    char file[PATH_MAX], *words[MAX_WORDS];
    typeof(posix_spawnp) *real = dlsym(RTLD_NEXT, "posix_spawnp");
    if (wrap(name, given, file, words)) name = QEMU, given = words;
    return real(process, name, actions, attributes, given, variables);
}
