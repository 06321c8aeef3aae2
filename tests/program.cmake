# The programs, as a user runs them.

add_backend_test(yoke/info cpu COMMAND yoke_program info CODE 0 OUTPUT "CPU: .*instruction set.*caches.*No GPU: [a-z]")
add_backend_test(yoke/info/bound cpu CODE 0 OUTPUT "^same\n$" COMMAND sh -c
                 [[test "$("$0" info | grep cores)" = "$(OMP_PROC_BIND=true "$0" info | grep cores)" && echo same]] $<TARGET_FILE:yoke_program>)
add_backend_test(yoke/full-output cpu COMMAND sh -c [["$0" info >/dev/full]] $<TARGET_FILE:yoke_program>
                 CODE 2 OUTPUT "cannot write to standard output")
add_backend_test(yoke/info/cuda cuda COMMAND yoke_program info CODE 0 OUTPUT "GPU 0: .*compute capability.*SMs.*bandwidth.*warp size +32.*shared memory.*product kernels +[Hp].*in f64 +[Hp]")
add_backend_test(yoke/info/cuda/plain cuda COMMAND yoke_program info ENVIRONMENT YOKE_CUDA_KERNELS=plain
                 CODE 0 OUTPUT "product kernels +plain, as YOKE_CUDA_KERNELS asks")
add_backend_test(yoke/compare cpu COMMAND yoke_program compare all --size 70 --type f64
                 CODE 0 OUTPUT "Comparing serial with cpu.*axpy +f64 +70 .*GB/s.*matmul +f64 +70x70x70 .*GFLOP/s.*stencil +f64 +70x70x70 .*scan.*spmv.*convolve.*same as serial")
add_backend_test(yoke/compare/sim cpu COMMAND yoke_program compare all --size 40 --type f32 --backends serial,sim
                 CODE 0 OUTPUT "sim: a pretend GPU.*same as serial")
add_backend_test(yoke/compare/cuda cuda COMMAND yoke_program compare saxpy dgemm --size 300
                 CODE 0 OUTPUT "cuda:0 speed-up.*with transfers.*same as serial.*same as serial")
add_backend_test(yoke/compare/unified cuda COMMAND yoke_program compare saxpy --size 1e5 --memory unified --backends cpu,cuda
                 CODE 0 OUTPUT "same as serial.*unified memory")

set(matrices ${CMAKE_CURRENT_BINARY_DIR}/matrices)
file(WRITE "${matrices}/<b>.mtx" "%%MatrixMarket matrix coordinate real symmetric\n3 3 5\n1 1 2\n2 1 -1\n2 2 2\n3 2 -1\n3 3 2\n")
file(WRITE ${matrices}/turn.mtx "%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n2 1 -1\n")
file(WRITE ${matrices}/saddle.mtx "%%MatrixMarket matrix array real symmetric\n2 2\n1\n-9\n1\n")
file(WRITE ${matrices}/side.mtx "%%MatrixMarket matrix array real general\n2 1\n1\n0\n")
foreach(backend sim cuda)
  add_backend_test(yoke/solve/${backend} ${backend} COMMAND yoke_program solve "${matrices}/<b>.mtx" --backends cpu:2,${backend} --html /dev/stdout CODE 0
                   OUTPUT "3 rows and 7 entries.*Method: cg.* 3 .*converged +same as cpu:2.*<h1>[^<]*&lt.b&gt..mtx</h1>.*M2 2h1.*Convergence.*tick end[^>]*>1e-" NEVER "M2 0h1")
endforeach()
add_backend_test(yoke/solve/general cpu COMMAND yoke_program solve ${matrices}/turn.mtx --type f32 CODE 0 OUTPUT "Method: gmres.*converged +same as serial")
add_backend_test(yoke/solve/indefinite cpu COMMAND yoke_program solve ${matrices}/saddle.mtx CODE 0 OUTPUT "Method: gmres.*converged")
add_backend_test(yoke/solve/breakdown cpu COMMAND yoke_program solve ${matrices}/turn.mtx --rhs ${matrices}/side.mtx --method bicgstab
                 CODE 3 OUTPUT "1.00e.00 +breakdown.*Not converged: breakdown")

add_backend_test(yoke/lab cpu COMMAND yoke_program lab --size 1e4 --backends cpu:3 CODE 0 OUTPUT
                 "Only the CPU's halves.*peaks at.*to 3 is.*launch costs.*stride of 32.*Left out of divergence.*tuned product.*ceiling")
set(both_halves "With transfers.*full grid is.*a branch that splits.*unified, prefetched.*overlapping copies.*GPU reaches")
add_backend_test(yoke/lab/sim sim COMMAND yoke_program lab --size 64x64 --backends sim CODE 0 OUTPUT "pretend GPU.*${both_halves}")
add_backend_test(yoke/lab/cuda cuda COMMAND yoke_program lab --size 1M CODE 0 OUTPUT "${both_halves}")
add_backend_test(yoke/lab/shrinks sim COMMAND yoke_program lab launch --size 2^16 --backends sim --csv /dev/stdout
                 ENVIRONMENT YOKE_SIM_MEMORY=300K CODE 0 OUTPUT "full grid.,,.axpy.,.f32.,32768,")

find_program(YOKE_CHROMEDRIVER chromedriver)
find_program(YOKE_SYSTEM_PYTHON python3 HINTS /usr/bin DOC "A Python that has Selenium")
if(YOKE_CHROMEDRIVER AND YOKE_SYSTEM_PYTHON AND NOT YOKE_SANITIZE)
  add_backend_test(yoke/report/browser cpu COMMAND ${YOKE_SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/browser/report_test.py
                   ENVIRONMENT YOKE=$<TARGET_FILE:yoke_program> RESULTS=${kept_results} CHROMEDRIVER=${YOKE_CHROMEDRIVER})
endif()

function(add_refusal name message)
  add_backend_test(yoke/refuses/${name} cpu COMMAND yoke_program ${ARGN} CODE 2 OUTPUT "${message}")
endfunction()
add_refusal(no-command "Usage: yoke")
add_refusal(operation "unknown operation \"fft\"" compare fft)
add_refusal(size "\"12abc\" is not a size" compare --size 12abc)
add_refusal(type "f16" compare --type f16)
add_refusal(backend "unknown backend \"tpu\"" compare --backends cpu,tpu)
add_refusal(no-gpu "cuda: no GPU" compare --backends cpu,cuda)
add_refusal(experiment "unknown experiment \"warp\"; use size, threads" lab warp)
add_refusal(lab-size "--size: 100 is too small" lab --size 100)
add_refusal(lab-backends "at most one cpu" lab --backends cpu:1,cpu:2)
add_refusal(lab-page "--html: cannot write" lab --html no-such-folder/page.html)
add_refusal(not-square "side.mtx is 2x1. the matrix must be square" solve ${matrices}/side.mtx)
add_refusal(side "--rhs: [^ ]*turn.mtx is 2x2. it must be 2x1" solve ${matrices}/turn.mtx --rhs ${matrices}/turn.mtx)
add_refusal(diagonal "Jacobi: the diagonal is 0 in row 0" solve ${matrices}/turn.mtx --preconditioner jacobi)
add_refusal(page-over-matrix "is also an input" solve ${matrices}/turn.mtx --html ${matrices}/turn.mtx)
add_refusal(no-results "RESULTS is required" report)
add_refusal(memory "out of memory" compare axpy --size 2^48 --backends cpu)
add_backend_test(yoke/refuses/caches serial COMMAND ${CMAKE_COMMAND} -E env YOKE_CACHES=big $<TARGET_FILE:yoke_program> compare
                 CODE 2 OUTPUT "YOKE_CACHES is \"big\"")
add_backend_test(yoke/refuses/workspace cpu COMMAND yoke_program compare sgemm --size 200 --backends cpu
                 ENVIRONMENT YOKE_GEMM_WORKSPACE=off CODE 2 OUTPUT "YOKE_GEMM_WORKSPACE is \"off\"; use pool or none")
add_backend_test(yoke/refuses/limits cuda COMMAND ${CMAKE_COMMAND} -E env YOKE_CUDA_LIMITS=86 $<TARGET_FILE:yoke_program> compare sgemm --backends cuda
                 CODE 2 OUTPUT "YOKE_CUDA_LIMITS is \"86\"; use own, 8.0, 8.6 or 8.9")

add_backend_test(yoke-peers/cuda cuda COMMAND yoke-peers --size 100 --type f64 CODE 0 OUTPUT "gemm +f64 .*cuBLAS.*agree.*stencil.*CUDA.*scan.*CUB")
add_backend_test(yoke-peers/cuda/fast cuda COMMAND yoke-peers gemm --size 1024 --math fast CODE 0 OUTPUT "gemm fast +f32 .*cuBLAS.*error .*peer's")
add_backend_test(yoke-peers/cuda/bf16 cuda COMMAND yoke-peers gemm --size 300 --type bf16 CODE 0 OUTPUT "gemm +bf16 .*cuBLAS.*error .*peer's")
add_backend_test(yoke-peers/seed-alone cpu COMMAND yoke-peers --seed 3 CODE 2 OUTPUT "--seed requires --sample")
add_backend_test(yoke-peers/f16 cpu COMMAND yoke-peers gemm --size 50 --type f16 CODE 0 OUTPUT "gemm +f16 .*none .*error [1-9].[0-9]e-04")
add_backend_test(yoke-peers/bad-type cpu COMMAND yoke-peers dot --type bf16 CODE 2 OUTPUT "bf16 is only for gemm")
add_backend_test(yoke-peers/openmp cpu COMMAND yoke-peers sstencil daxpy_lambda --size 50 CODE 0 OUTPUT "OpenMP.*agree.*OpenMP.*agree.*built-in.*agree")
add_backend_test(yoke-peers/segments cpu COMMAND yoke-peers segmented segmented_skewed segmented_lopsided --size 300x50 --type f32
                 CODE 0 OUTPUT "segmented .*OpenMP.*agree.*skewed.*OpenMP.*agree.*lopsided.*OpenMP.*agree")
set(sparse sparse_7 sparse_27 sparse_81 sparse_power sparse_arrow)
add_backend_test(yoke-peers/sparse cpu COMMAND yoke-peers ${sparse} --size 2000 --type f64 CODE 0 OUTPUT "sparse_7 .*OpenMP.*sparse_arrow.*OpenMP.*agree")
add_backend_test(yoke-peers/cuda/sparse cuda COMMAND yoke-peers ${sparse} cg solve_batched --size 8000 CODE 0
                 OUTPUT "sparse_7 .*sliced.*sparse_arrow.*cuSPARSE.*cg.*cuSPARSE.*solve_batched.*cuBLAS.*agree")
set(particles fill_uniform fill_normal exact_sum exact_sum_wide exact_dot scatter_sum sort sort_integers sort_pairs argsort bin gather compact)
add_backend_test(yoke-peers/particles cpu COMMAND yoke-peers ${particles} pow --size 3008 --type f32 CODE 0 OUTPUT
                 "exact_dot.*built-in.*scatter_sum.*OpenMP.*bin.*libstdc.*compact.*OpenMP.*pow.*glibc.*agree")
add_backend_test(yoke-peers/cuda/particles cuda COMMAND yoke-peers ${particles} pow --size 3008 CODE 0 OUTPUT
                 "fill_normal.*cuRAND.*exact_dot.*built-in.*scatter_sum.*CUDA.*bin.*CUB.*compact.*CUB.*pow.*CUDA.*agree")
foreach(backend cpu cuda)
  add_backend_test(example/md/usual/${backend} ${backend} COMMAND md-usual CODE 0 OUTPUT "energy drift")
endforeach()
foreach(backend cpu cuda)
  add_backend_test(yoke-peers/contracted/${backend} ${backend} COMMAND yoke-peers polynomial_contracted --size 20 CODE 0
                   OUTPUT "f32 .*error [1-9].[0-9]e-0[78], peer's.*f64 .*error [1-9].[0-9]e-1[67], peer's")
endforeach()
add_backend_test(yoke-peers/suite cpu COMMAND yoke-peers --suite batches --type f32 CODE 0 OUTPUT "gemm_batched +f32 +1024x3x3x3")
add_backend_test(yoke-peers/dense cpu COMMAND yoke-peers transpose sum_along_0 axpy_interior convolve --size 70 --type f32
                 CODE 0 OUTPUT "transpose .* dense .* yoke's are right.*convolve .* dense ")
add_backend_test(yoke-peers/stopped cpu COMMAND timeout --preserve-status 5 ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:yoke-peers>
                 --suite vectors CODE 143 OUTPUT "axpy +f32 +1024 .*agree.*stopped after [0-9]+ of 180 cases")
add_backend_test(yoke-peers/bad-suite cpu COMMAND yoke-peers --suite huge CODE 2 OUTPUT "huge not in .large-gemm")
add_backend_test(yoke-peers/sim cpu COMMAND yoke-peers dot --backends sim CODE 2 OUTPUT "no peer runs on sim")
add_backend_test(yoke-peers/bad-library cpu COMMAND yoke-peers --blas no-such-blas.so CODE 2 OUTPUT "--blas: no-such-blas.so")
find_library(YOKE_TEST_CBLAS openblas DOC "A CBLAS for the test of yoke-peers")
if(YOKE_TEST_CBLAS)
  add_backend_test(yoke-peers/cblas cpu COMMAND yoke-peers sgemm dgemv_transposed --size 100 --blas ${YOKE_TEST_CBLAS}
                   CODE 0 OUTPUT "OpenBLAS.*agree.*OpenBLAS.*agree")
endif()
