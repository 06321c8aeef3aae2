# cmake -DFOLDER=<netlib's test programs> -DLIBRARY=<libyoke_blas.so> -DWORK=<folder> -P netlib.cmake
# Runs them with the library preloaded over the reference BLAS, which serves the other routines.

file(REMOVE_RECURSE ${WORK})
file(MAKE_DIRECTORY ${WORK})

# The program must call each of `symbols` in our library, and report each of the remaining patterns.
function(check program input summary symbols)
  set(ENV{LD_LIBRARY_PATH} "${FOLDER}:$ENV{LD_LIBRARY_PATH}")
  set(ENV{LD_PRELOAD} ${LIBRARY})
  set(ENV{LD_DEBUG} bindings)
  execute_process(COMMAND ${FOLDER}/${program} INPUT_FILE ${input} WORKING_DIRECTORY ${WORK}
                  RESULT_VARIABLE code OUTPUT_VARIABLE printed ERROR_VARIABLE bindings)
  if(summary)
    file(READ ${WORK}/${summary} printed)
  endif()
  if(NOT code EQUAL 0 OR printed MATCHES "FAIL|FATAL|SUSPECT|ABANDONED|[*][*][*][*][*]")
    message(FATAL_ERROR "${program} ended with ${code}:\n${printed}")
  endif()
  foreach(symbol IN LISTS symbols)
    if(NOT bindings MATCHES "libyoke_blas[^\n]*symbol `${symbol}'")
      message(FATAL_ERROR "${program} did not take ${symbol} from ${LIBRARY}")
    endif()
  endforeach()
  foreach(pattern IN LISTS ARGN)
    if(NOT printed MATCHES "${pattern}")
      message(FATAL_ERROR "${program} did not report '${pattern}':\n${printed}")
    endif()
  endforeach()
endfunction()

foreach(p s d)
  string(TOUPPER ${p} P)
  set(level_1 ${p}axpy ${p}scal ${p}copy ${p}dot ${p}nrm2 ${p}asum i${p}amax)
  list(TRANSFORM level_1 APPEND _ OUTPUT_VARIABLE in_fortran)
  list(TRANSFORM level_1 PREPEND cblas_ OUTPUT_VARIABLE in_c)
  list(TRANSFORM level_1 TOUPPER OUTPUT_VARIABLE passes)
  list(TRANSFORM passes APPEND "[ \n-]+PASS")
  check(xblat1${p} /dev/null "" "${in_fortran}" ${passes})
  check(x${p}cblat1 /dev/null "" "${in_c}" ${passes})

  set(levels 2 3)
  set(routines gemv gemm)
  foreach(level routine IN ZIP_LISTS levels routines)
    string(TOUPPER ${p}${routine} name)
    check(xblat${level}${p} ${FOLDER}/${p}blat${level}.in ${p}blat${level}.out ${p}${routine}_
          "${name} +PASSED THE TESTS OF ERROR-EXITS" "${name} +PASSED THE COMPUTATIONAL TESTS")
    set(name cblas_${p}${routine})
    check(x${p}cblat${level} ${FOLDER}/${p}in${level} "" ${name} "${name} +PASSED THE TESTS OF ERROR-EXITS"
          "${name} +PASSED THE COLUMN-MAJOR" "${name} +PASSED THE ROW-MAJOR")
  endforeach()
endforeach()
