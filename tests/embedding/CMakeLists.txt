# A program that embeds the library, for e2e/test_embedding.py.
add_executable(two_hosts two_hosts.c)
target_link_libraries(two_hosts PRIVATE Tarn::tarn Threads::Threads)
