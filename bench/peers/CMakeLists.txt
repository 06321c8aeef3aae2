find_package(OpenMP REQUIRED COMPONENTS CXX)
set(YOKE_PEER_FLAGS -march=native CACHE STRING "How yoke-peers builds its raw OpenMP and Kokkos loops")

yoke_add_program(yoke-peers cblas.cpp contest.cpp dense.cpp host_operations.cpp libm.cpp libstdcxx.cpp main.cpp mkl_sparse.cpp
                 openmp.cpp one_thread.cpp report.cpp suite.cpp threads.cpp)
target_sources(yoke-peers PRIVATE applications/openmp_twins.cpp euler/openmp_twin.cpp euler/openmp_twin_fused.cpp)
yoke_add_kernels(yoke-peers applications/kernels.cpp applications/probes.cpp euler/step.cpp lambdas.cpp)
yoke_add_kernels(yoke-peers HOST_ONLY applications/host_kernels.cpp)
target_link_libraries(yoke-peers PRIVATE yoke_bench CLI11::CLI11 OpenMP::OpenMP_CXX ${CMAKE_DL_LIBS})
yoke_skip_optimising(main.cpp report.cpp suite.cpp threads.cpp)
set_source_files_properties(libm.cpp libstdcxx.cpp openmp.cpp PROPERTIES COMPILE_OPTIONS "-ffp-contract=fast;${YOKE_PEER_FLAGS}")

# The twins vectorise selects as yoke's kernels do.
set_source_files_properties(applications/openmp_twins.cpp euler/openmp_twin_fused.cpp PROPERTIES
                            COMPILE_OPTIONS "-ffp-contract=fast;-fno-trapping-math;${YOKE_PEER_FLAGS}" SKIP_UNITY_BUILD_INCLUSION ON)
set_source_files_properties(euler/openmp_twin.cpp PROPERTIES
                            COMPILE_OPTIONS "-fno-trapping-math;${YOKE_PEER_FLAGS}" SKIP_UNITY_BUILD_INCLUSION ON)

find_library(YOKE_SLEEF sleef DOC "SLEEF, as a peer for yoke::math")
find_path(YOKE_SLEEF_INCLUDE_DIR sleef.h DOC "Its header's folder")
if(YOKE_SLEEF AND YOKE_SLEEF_INCLUDE_DIR)
  target_compile_definitions(yoke-peers PRIVATE YOKE_HAS_SLEEF)
  target_include_directories(yoke-peers SYSTEM PRIVATE ${YOKE_SLEEF_INCLUDE_DIR})
  target_link_libraries(yoke-peers PRIVATE ${YOKE_SLEEF})
endif()

# The two simulations, as they would be written without the same bits.
yoke_add_program(md-usual)
yoke_add_contracted(md-usual usual_md.cpp)
if(YOKE_HAS_MPI)
  yoke_add_program(pic-usual)
  yoke_add_contracted(pic-usual usual_pic.cpp)
  target_link_libraries(pic-usual PRIVATE yoke::mpi)
endif()

if(YOKE_HAS_CUDA AND TARGET CUDA::cublas AND TARGET CUDA::curand AND TARGET CUDA::cusparse)
  target_sources(yoke-peers PRIVATE cub.cu cub_sorts.cu cublas.cpp curand.cpp cusparse.cpp euler/cuda_twin.cu plain_cuda.cu)
  set_source_files_properties(euler/cuda_twin.cu PROPERTIES COMPILE_OPTIONS --expt-relaxed-constexpr)
  add_library(yoke_cuda_twins OBJECT applications/cuda_twins.cu euler/cuda_twin_fused.cu)
  set_target_properties(yoke_cuda_twins PROPERTIES YOKE_CONTRACTS ON)
  yoke_set_flags(yoke_cuda_twins)
  target_compile_options(yoke_cuda_twins PRIVATE --expt-relaxed-constexpr)
  target_link_libraries(yoke_cuda_twins PRIVATE yoke_bench)
  target_link_libraries(yoke-peers PRIVATE yoke_cuda_twins CUDA::cublas CUDA::curand CUDA::cusparse)
else()
  target_sources(yoke-peers PRIVATE no_gpu_peers.cpp)
endif()

if(Kokkos_FOUND AND Kokkos_VERSION VERSION_GREATER_EQUAL 4 AND Kokkos_DEVICES MATCHES "CUDA|^OPENMP(;SERIAL)?$")
  message(STATUS "yoke: yoke-peers faces Kokkos ${Kokkos_VERSION} with ${Kokkos_DEVICES}")
  yoke_add_kokkos_files(yoke_kokkos_peer yoke-peers kokkos.cpp)
  target_link_libraries(yoke_kokkos_peer PRIVATE yoke_bench)
  if(NOT "CUDA" IN_LIST Kokkos_DEVICES)
    target_compile_options(yoke_kokkos_peer PRIVATE ${YOKE_PEER_FLAGS})
  endif()
else()
  target_sources(yoke-peers PRIVATE no_kokkos.cpp)
endif()
