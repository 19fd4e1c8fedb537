/* A plugin, or with a main() a program, that imports GL at link time. */
#include <EGL/egl.h>
#include <GL/gl.h>
#include <string.h>

#include "tests/host/loader/frames.h"
#include "tests/host/loader/plugins/export.h"
#include "util/util.h"

#define IMPORT(name)                                                                               \
    {                                                                                              \
#name, (void *)(name)                                                                      \
    }

static void *find_import(const char *name)
{
    static const struct {
        const char *name;
        void *function;
    } imports[] = {
        IMPORT(eglBindAPI),
        IMPORT(eglChooseConfig),
        IMPORT(eglCreateContext),
        IMPORT(eglCreatePbufferSurface),
        IMPORT(eglGetPlatformDisplay),
        IMPORT(eglInitialize),
        IMPORT(eglMakeCurrent),
        IMPORT(eglSwapBuffers),
        IMPORT(eglTerminate),
        IMPORT(glClear),
        IMPORT(glDrawArrays),
        IMPORT(glEnableClientState),
        IMPORT(glGetError),
        IMPORT(glReadPixels),
        IMPORT(glVertexPointer),
    };

    for (size_t i = 0; i < GF_COUNT(imports); i++)
        if (strcmp(imports[i].name, name) == 0)
            return imports[i].function;
    return NULL;
}

EXPORT(void draw_linked(void))
{
    draw_egl_frames(find_import);
}

#ifdef WITH_MAIN
int main(void)
{
    draw_linked();
    return 0;
}
#endif
