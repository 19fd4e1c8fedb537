/*
 * A libFuzzer target: any bytes, as a log, through the reader, the aggregator and each format.
 *
 *     CC=clang meson setup build-fuzz -Dtests=true -Db_sanitize=address,undefined \
 *         -Db_lundef=false -Dc_args=-fsanitize=fuzzer-no-link
 *     ninja -C build-fuzz tests/tools/fuzz_reader
 *     export UBSAN_OPTIONS=halt_on_error=1
 *     build-fuzz/tests/tools/fuzz_reader -close_fd_mask=2 FOLDER_OF_SMALL_LOGS
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/verbs/reporting.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const struct gf_report_format *const formats[] = {&gf_text_format, &gf_json_format,
                                                             &gf_csv_format, &gf_html_format};
    int fd = memfd_create("log", 0);
    if (fd < 0 || write(fd, bytes, size) != (ssize_t)size)
        abort();
    char *path = gf_format("/proc/self/fd/%d", fd);

    struct gf_report_request request = GF_REPORT_DEFAULTS;
    request.format = formats[size % GF_COUNT(formats)];
    request.options.by = size % GF_GROUPING_COUNT;
    request.output = "/dev/null";
    gf_report_write(&request, (const char *const[]){path}, 1);
    free(path);
    close(fd);
    return 0;
}
