/*
 * Under AddressSanitizer, this keeps what Vulkan's drivers and layers leak out of the report, and nothing else. Without
 * it, it does nothing.
 */

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define HAS_LEAK_CHECK
#endif
#endif

#if defined(__linux__) && (defined(__SANITIZE_ADDRESS__) || defined(HAS_LEAK_CHECK))
/* All that a library's globals point to would look lost once it was unloaded. */
int dlclose(void *library) {
    (void)library;
    return 0;
}

/* Lavapipe's compiler and the validation layer each leak a little. */
const char *__lsan_default_suppressions(void) { return "leak:libLLVM\nleak:libVkLayer\n"; }
#else
typedef int nothing_to_compile;
#endif
