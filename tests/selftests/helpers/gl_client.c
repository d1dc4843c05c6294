// SPDX-License-Identifier: MIT
/* usage: gl-client FRAMES DRAWS. Renders off screen, so that Mesa has something to trace. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES2/gl2.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#define SIDE 64

static EGLContext open_context(EGLDisplay display)
{
	static const EGLint version[] = { EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE };
	EGLContext context = EGL_NO_CONTEXT;

	if (eglInitialize(display, NULL, NULL))
		context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
	if (!context || !eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context))
		errx(1, "EGL gives no context: error %#x", eglGetError());
	return context;
}

static void bind_target(void)
{
	GLuint framebuffer, pixels;

	glGenRenderbuffers(1, &pixels);
	glBindRenderbuffer(GL_RENDERBUFFER, pixels);
	glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA4, SIDE, SIDE);
	glGenFramebuffers(1, &framebuffer);
	glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
	glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels);
	glViewport(0, 0, SIDE, SIDE);
}

static void use_program(void)
{
	static const struct {
		GLenum stage;
		const char *source;
	} shaders[] = {
		{ GL_VERTEX_SHADER,
		  "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 8.0; }" },
		{ GL_FRAGMENT_SHADER, "void main() { gl_FragColor = vec4(0.5); }" },
	};
	GLuint program = glCreateProgram();

	for (size_t i = 0; i < sizeof(shaders) / sizeof(*shaders); i++) {
		GLuint shader = glCreateShader(shaders[i].stage);

		glShaderSource(shader, 1, &shaders[i].source, NULL);
		glCompileShader(shader);
		glAttachShader(program, shader);
	}
	glLinkProgram(program);
	glUseProgram(program);
}

int main(int argc, char **argv)
{
	EGLDisplay display;
	EGLContext context;

	if (argc != 3)
		errx(2, "give a number of frames, and of draws in each");
	display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
	context = open_context(display);
	printf("Rendering with %s\n", glGetString(GL_RENDERER));
	bind_target();
	use_program();

	for (long frame = 0; frame < strtol(argv[1], NULL, 10); frame++) {
		glClear(GL_COLOR_BUFFER_BIT);
		for (long draws = strtol(argv[2], NULL, 10); draws > 0; draws--)
			glDrawArrays(GL_POINTS, 0, 1);
		glFinish();
		printf("frame %ld... ", frame);
	}
	if (glGetError())
		errx(1, "GL refused to draw");

	eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
	eglDestroyContext(display, context);
	eglTerminate(display);
	return 0;
}
