# One header, which the consumer compiles against its own Kokkos.
yoke_add_part(kokkos INTERFACE)
target_link_libraries(yoke_kokkos INTERFACE yoke::yoke)
