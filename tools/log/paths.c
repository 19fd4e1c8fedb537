#include "tools/log/paths.h"

#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_stdin(const char *path)
{
    return strcmp(path, "-") == 0;
}

static int is_log(const struct dirent *entry)
{
    return fnmatch("*.jsonl", entry->d_name, FNM_PERIOD) == 0 ||
           fnmatch("*.jsonl.gz", entry->d_name, FNM_PERIOD) == 0;
}

static void list(struct gf_log_paths *paths, const char *operand)
{
    struct dirent **entries;
    int count = is_stdin(operand) ? -1 : scandir(operand, &entries, is_log, versionsort);
    if (is_stdin(operand) || (count < 0 && errno == ENOTDIR)) {
        *GF_APPEND(paths->of, paths->count) = gf_copy(operand);
        return;
    }
    if (count < 0)
        gf_fail("%s: %s", operand, strerror(errno));
    if (count == 0)
        gf_fail("%s: the directory holds no log named *.jsonl or *.jsonl.gz", operand);
    const char *joint = operand[strlen(operand) - 1] == '/' ? "" : "/";
    for (int i = 0; i < count; i++) {
        *GF_APPEND(paths->of, paths->count) =
            gf_format("%s%s%s", operand, joint, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
}

void gf_log_paths_init(struct gf_log_paths *paths, const char *operand, const char *output)
{
    *paths = (struct gf_log_paths){operand};
    list(paths, operand);
    if (!gf_output_spares_logs(output, paths->of, paths->count))
        exit(GF_EXIT_BAD_INPUT);
}

bool gf_output_spares_logs(const char *output, const char *const *paths, size_t path_count)
{
    struct stat target, log;
    if (!output || stat(output, &target) != 0 || !S_ISREG(target.st_mode))
        return true;
    for (size_t i = 0; i < path_count; i++) {
        int error = is_stdin(paths[i]) ? fstat(STDIN_FILENO, &log) : stat(paths[i], &log);
        if (!error && log.st_dev == target.st_dev && log.st_ino == target.st_ino) {
            gf_warn("-o %s would overwrite the log", output);
            return false;
        }
    }
    return true;
}
