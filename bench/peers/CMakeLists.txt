yoke_add_program(yoke-peers cblas.cpp contest.cpp main.cpp)
target_link_libraries(yoke-peers PRIVATE yoke_bench CLI11::CLI11 ${CMAKE_DL_LIBS})

if(YOKE_HAS_CUDA AND TARGET CUDA::cublas)
  target_sources(yoke-peers PRIVATE cublas.cpp)
  target_link_libraries(yoke-peers PRIVATE CUDA::cublas)
else()
  target_sources(yoke-peers PRIVATE no_gpu_peers.cpp)
endif()
