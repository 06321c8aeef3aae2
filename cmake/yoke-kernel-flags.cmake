# The options with which yoke_add_kernels compiles a file.

# The user's C++ flags as nvcc's options, so that both kinds of file agree on macros and on the ABI.
function(_yoke_forwarded_flags result)
  set(options "")
  foreach(configuration IN ITEMS "" ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
    string(TOUPPER "CMAKE_CXX_FLAGS_${configuration}" variable)
    string(REGEX REPLACE "_$" "" variable ${variable})
    separate_arguments(flags UNIX_COMMAND "${${variable}}")
    # nvcc sets the standard itself, and what it generates is neither pedantic nor fit for LTO.
    list(FILTER flags EXCLUDE REGEX "^-(std=|flto|W?pedantic|Wold-style-cast)")
    if(NOT flags)
      continue()
    endif()
    # nvcc splits at commas, and hands the rest to a shell.
    list(TRANSFORM flags REPLACE "([\"' ()<>&|*$])" "\\\\\\\\\\\\\\1")
    list(TRANSFORM flags REPLACE "," "\\\\,")
    list(TRANSFORM flags REPLACE ">" "$<ANGLE-R>")
    list(JOIN flags "," joined)
    if(configuration STREQUAL "")
      list(APPEND options "-Xcompiler=${joined}")
    else()
      list(APPEND options "$<$<CONFIG:${configuration}>:-Xcompiler=${joined}>")
    endif()
  endforeach()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

# Sets `host_flags` and `nvcc_flags`.
function(_yoke_kernel_flags contract report)
  # The first two change no value. sqrt and selects vectorise only with them.
  set(host_flags -fno-math-errno -fno-trapping-math -ftree-vectorize)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND host_flags -fvect-cost-model=dynamic)  # -O2's own leaves out loops of unknown length.
    # Each pair of a store and another access needs a check for overlap, and the default allows 10.
    list(APPEND host_flags --param=vect-max-version-for-alias-checks=2000)
    # A kernel that holds a loop is not vectorised across its points, so constant loops must go, as they do under nvcc.
    list(APPEND host_flags -fpeel-loops --param=max-completely-peel-times=64 --param=max-completely-peeled-insns=2000
                           --param=max-peel-branches=1000)
    # `flatten` stops at the copies that these passes make, and below an `always_inline` function it runs after them.
    list(APPEND host_flags -fno-ipa-cp -fno-ipa-sra)
    if(report)  # The probe must stay in the kernel's loop.
      list(APPEND host_flags -fno-tree-loop-distribution)
    endif()
  elseif(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # Its `flatten` goes one call deep, so this inlines the `inline` functions below that.
    list(APPEND host_flags -mllvm -inlinehint-threshold=100000)
  endif()
  if(contract)
    list(APPEND host_flags -ffp-contract=fast)
    set(fused true)
  else()
    list(APPEND host_flags -ffp-contract=off)
    set(fused false)
  endif()
  list(JOIN host_flags "," joined)
  set(host_flags ${host_flags} PARENT_SCOPE)
  # Diagnostic 2908 is an implicit capture of `this`, which on the GPU points at the host.
  set(nvcc_flags -Xcompiler=${joined} --extended-lambda --expt-relaxed-constexpr --diag-error=2908
                 --Werror=cross-execution-space-call --fmad=${fused} --ftz=false --prec-div=true --prec-sqrt=true PARENT_SCOPE)
endfunction()

# Sets `result` to an nvcc option that carries what the target, or a library that it links, gives
# only to C++ files, and `files` to what that option reads. OpenMP::OpenMP_CXX is such a library.
# Only what changes a program's meaning is carried, since the rest is often kept from nvcc on purpose.
function(_yoke_cxx_only_options target result files)
  set(options "$<TARGET_PROPERTY:${target},COMPILE_OPTIONS>")
  set(content "-DYOKE_KERNELS\n")  # nvcc refuses an empty file.
  foreach(flag -fopenmp -fopenmp=libomp -fopenmp=libgomp -fopenmp-simd -pthread -fwrapv -fno-strict-aliasing
               -fsigned-char -funsigned-char)
    string(APPEND content "$<$<BOOL:$<FILTER:${options},INCLUDE,(^|[: ])${flag}( |$)>>:-Xcompiler=${flag}\n>")
  endforeach()
  set(plain "[A-Za-z0-9_]+(=[-+.A-Za-z0-9_]*)?$")  # It needs no quotes.
  set(definitions "$<FILTER:$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>,INCLUDE,^${plain}>")
  string(APPEND content "$<$<NOT:$<STREQUAL:${definitions},>>:-D$<JOIN:${definitions},\n-D>\n>"
                        "$<JOIN:$<FILTER:${options},INCLUDE,^-D${plain}>,\n>\n")
  _yoke_generate_for(${target} nvcc "${content}" path paths)
  set(${result} "--options-file=${path}" PARENT_SCOPE)
  set(${files} ${paths} PARENT_SCOPE)
endfunction()

# The same for the C++ compiler and the target's precompiled headers. Those were built with other
# flags, so a kernel file includes their text.
function(_yoke_precompiled_text target result files)
  set(reused "$<TARGET_PROPERTY:${target},PRECOMPILE_HEADERS_REUSE_FROM>")
  set(headers "$<TARGET_PROPERTY:$<IF:$<BOOL:${reused}>,${reused},${target}>,PRECOMPILE_HEADERS>")
  set(spelled "$<FILTER:${headers},EXCLUDE,^/>")
  set(absolute "$<FILTER:${headers},INCLUDE,^/>")
  string(CONCAT content "$<$<BOOL:${spelled}>:#include $<JOIN:${spelled},\n#include >\n>"
                        "$<$<BOOL:${absolute}>:#include \"$<JOIN:${absolute},\"\n#include \">\"\n>")
  _yoke_generate_for(${target} hpp "${content}" path paths)
  string(REPLACE "<TARGET_PROPERTY:${target}," "<TARGET_PROPERTY:" used "$<OR:$<BOOL:${reused}>,$<BOOL:$<TARGET_PROPERTY:PRECOMPILE_HEADERS>>>")
  set(${result} "$<${used}:--include=${path}>" PARENT_SCOPE)
  set(${files} ${paths} PARENT_SCOPE)
endfunction()

# Writes a file for a target, with `content` as its C++ files see it. `path` names it for whichever
# target compiles a source, since those of a folder share the source's options. `paths` are this target's.
function(_yoke_generate_for target ending content path paths)
  set(folder ${CMAKE_BINARY_DIR}/CMakeFiles/yoke-kernels)
  get_target_property(done ${target} YOKE_GENERATED_${ending})
  if(NOT done)
    set_target_properties(${target} PROPERTIES YOKE_GENERATED_${ending} TRUE)
    file(GENERATE OUTPUT ${folder}/${target}-$<CONFIG>.${ending} CONTENT "${content}" CONDITION $<COMPILE_LANGUAGE:CXX> TARGET ${target})
  endif()
  set(${path} "${folder}/$<TARGET_PROPERTY:NAME>-$<CONFIG>.${ending}" PARENT_SCOPE)
  get_property(several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(configurations "${CMAKE_BUILD_TYPE}")
  if(several)
    set(configurations ${CMAKE_CONFIGURATION_TYPES})
  endif()
  string(REPLACE ";" ".${ending};${folder}/${target}-" all "${folder}/${target}-${configurations}.${ending}")
  set(${paths} ${all} PARENT_SCOPE)
endfunction()
