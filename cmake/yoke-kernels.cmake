# yoke_add_kernels(<target> [HOST_ONLY] [CONTRACT] [CHECKED] <file>...)
#
# Adds files that launch kernels to a target, and links it with yoke. nvcc compiles them if yoke has
# CUDA, unless HOST_ONLY is given. CONTRACT lets the compilers fuse a * b + c, which gives up the same
# bits. CHECKED checks bounds and memory space at each View access. The flags go on these files alone.
#
# It is a macro so that it can enable CUDA in the caller's folder, which a function cannot.
macro(yoke_add_kernels)
  if(NOT CMAKE_CUDA_COMPILER_LOADED AND NOT CMAKE_CURRENT_FUNCTION AND NOT ";${ARGV};" MATCHES ";HOST_ONLY;")
    _yoke_enable_kernels()
  endif()
  _yoke_add_kernels(${ARGV})
endmacro()

function(_yoke_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOST_ONLY;CONTRACT;CHECKED" "" "")
  if(NOT TARGET ${target} OR NOT arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "yoke_add_kernels: give a target that exists, then the files that launch kernels")
  endif()
  set(flag_variables CMAKE_CXX_FLAGS CMAKE_CUDA_FLAGS)
  foreach(configuration IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "${configuration}" configuration)
    list(APPEND flag_variables CMAKE_CXX_FLAGS_${configuration} CMAKE_CUDA_FLAGS_${configuration})
  endforeach()
  get_target_property(COMPILE_OPTIONS ${target} COMPILE_OPTIONS)
  foreach(variable IN LISTS flag_variables ITEMS COMPILE_OPTIONS)
    if("${${variable}}" MATCHES "-ffast-math|-Ofast|-+use_fast_math")
      message(FATAL_ERROR "yoke_add_kernels: ${variable} has ${CMAKE_MATCH_0}, with which backends would give different bits. "
                          "Set it only on targets that launch no kernels.")
    endif()
  endforeach()

  _yoke_forwarded_flags(forwarded)
  _yoke_add_kernel_files(${target} HOST_ONLY ${arg_HOST_ONLY} CONTRACT ${arg_CONTRACT} CHECKED ${arg_CHECKED}
                         NVCC_FLAGS ${forwarded} FILES ${arg_UNPARSED_ARGUMENTS})
  _yoke_link(${target} yoke::yoke)
endfunction()

# Unlike target_link_libraries, this suits a target that uses either signature.
function(_yoke_link target library)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
  get_target_property(type ${target} TYPE)
  if(type MATCHES "STATIC|OBJECT")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:${library}>)
  endif()
endfunction()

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
function(_yoke_kernel_flags contract)
  # The first two change no value. sqrt and selects vectorise only with them.
  set(host_flags -fno-math-errno -fno-trapping-math -ftree-vectorize)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND host_flags -fvect-cost-model=dynamic)  # -O2's own leaves out loops of unknown length.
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

function(_yoke_add_kernel_files target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HOST_ONLY;CONTRACT;CHECKED" "NVCC_FLAGS;FILES")
  set(definitions YOKE_KERNELS)
  if(arg_CHECKED)
    list(APPEND definitions YOKE_KERNELS_CHECKED)
  endif()
  if(arg_CONTRACT)
    list(APPEND definitions YOKE_KERNELS_CONTRACT)
  endif()
  _yoke_kernel_flags("${arg_CONTRACT}")

  get_target_property(has_cuda yoke::yoke YOKE_HAS_CUDA)
  if(has_cuda AND NOT arg_HOST_ONLY)
    if(NOT CMAKE_CUDA_COMPILER_LOADED)
      message(FATAL_ERROR "yoke_add_kernels: this yoke has CUDA, but the language is not enabled here. That needs nvcc, "
                          "and cannot be done inside a function. "
                          "Use find_package(yoke REQUIRED COMPONENTS kernels), or add the files HOST_ONLY.")
    endif()
    get_target_property(architectures ${target} CUDA_ARCHITECTURES)
    if(architectures MATCHES "NOTFOUND$")  # The target is older than the language.
      set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
    endif()
    set(language CUDA)
    set(options ${arg_NVCC_FLAGS} ${nvcc_flags})
    set_target_properties(${target} PROPERTIES CUDA_STANDARD 20)
    _yoke_link(${target} CUDA::cudart_static)
  else()
    set(language CXX)
    set(options ${host_flags})
  endif()

  # A file's properties are shared by all the targets of a folder.
  foreach(file IN LISTS arg_FILES)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    get_property(earlier SOURCE "${file}" TARGET_DIRECTORY ${target} PROPERTY YOKE_KERNELS)
    if(NOT earlier)
      set_source_files_properties("${file}" TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE ${language} YOKE_KERNELS "${language};${definitions}")
      set_property(SOURCE "${file}" TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_DEFINITIONS ${definitions})
      set_property(SOURCE "${file}" TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS "${options}")
    elseif(NOT earlier STREQUAL "${language};${definitions}")
      message(FATAL_ERROR "yoke_add_kernels: ${file} was added before with other options. "
                          "Put the two targets in different folders.")
    endif()
    target_sources(${target} PRIVATE "${file}")
  endforeach()
endfunction()
