# yoke_add_kernels(<target> [HOST_ONLY] [CONTRACT] [CHECKED] [REPORT] [SEPARABLE] <file>...)
#
# Adds files that launch kernels to a target, and links it with yoke. nvcc compiles them if yoke has
# CUDA, unless HOST_ONLY is given. CONTRACT lets the compilers fuse a * b + c, which gives up the same
# bits. CHECKED checks bounds and memory space at each View access, and warns of kernels that call the
# C library's functions. The flags go on these files alone.
# REPORT has the profile tell which kernels ran in SIMD lanes on the CPU.
# SEPARABLE lets the target's GPU code call functions of other files.

include(${CMAKE_CURRENT_LIST_DIR}/yoke-kernel-flags.cmake)

# A macro, so that it can enable CUDA in the caller's folder, which a function cannot.
macro(yoke_add_kernels)
  if(NOT CMAKE_CUDA_COMPILER_LOADED AND NOT CMAKE_CURRENT_FUNCTION AND NOT ";${ARGV};" MATCHES ";HOST_ONLY;")
    _yoke_enable_kernels()
  endif()
  _yoke_add_kernels(${ARGV})
endmacro()

function(_yoke_add_kernels target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "HOST_ONLY;CONTRACT;CHECKED;REPORT;SEPARABLE" "" "")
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
                         REPORT ${arg_REPORT} SEPARABLE ${arg_SEPARABLE} NVCC_FLAGS ${forwarded} FILES ${arg_UNPARSED_ARGUMENTS})
  _yoke_link(${target} yoke::yoke)
  if(arg_CHECKED)
    _yoke_link(${target} yoke::libm_watch)
  endif()
endfunction()

# Unlike target_link_libraries, this suits a target that uses either signature.
function(_yoke_link target library)
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${library})
  get_target_property(type ${target} TYPE)
  if(type MATCHES "STATIC|OBJECT")
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES $<LINK_ONLY:${library}>)
  endif()
endfunction()

# Links the target's GPU code across files if that is asked for, or if one of its files defines a
# YOKE_FUNCTION that another only calls. It is not the default, because it slows reductions and scans.
function(_yoke_choose_linking target separable)
  get_property(files TARGET ${target} PROPERTY YOKE_NVCC_FILES)
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    if(EXISTS "${file}")  # Else it is generated later.
      list(APPEND files "${file}")
    endif()
  endforeach()
  set_property(TARGET ${target} PROPERTY YOKE_NVCC_FILES ${files})

  # A definition at the start of a line. The group is the last part of its name.
  set(definition "\nYOKE_FUNCTION[^;{}()]*[ \n*&:]([A-Za-z0-9_]+)(\\(\\))?\\([^;{}]*{")
  foreach(file IN LISTS files)
    file(READ "${file}" text)
    string(REGEX MATCHALL "${definition}" found "\n${text}")
    list(FILTER found EXCLUDE REGEX "[ \n](inline|static|constexpr)[ \n]")
    list(TRANSFORM found REPLACE "([A-Za-z0-9_]+)::operator" " \\1")  # A functor is known by its class.
    list(TRANSFORM found REPLACE "${definition}" "\\1")
    foreach(name IN LISTS found)
      foreach(other IN LISTS files)
        file(READ "${other}" text)
        if(text MATCHES "[^A-Za-z0-9_]${name}[^A-Za-z0-9_]" AND NOT text MATCHES "YOKE_FUNCTION[^;{}()]*[ \n*&:]${name}(::operator\\(\\))?\\([^;{}]*{")
          set(separable TRUE)
        endif()
      endforeach()
    endforeach()
  endforeach()
  if(separable)
    get_target_property(architectures ${target} CUDA_ARCHITECTURES)
    string(REPLACE "-virtual" "" architectures "${architectures}")  # nvcc cannot link PTX alone.
    set_target_properties(${target} PROPERTIES CUDA_SEPARABLE_COMPILATION ON CUDA_ARCHITECTURES "${architectures}")
  endif()
endfunction()

function(_yoke_add_kernel_files target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HOST_ONLY;CONTRACT;CHECKED;REPORT;SEPARABLE" "NVCC_FLAGS;FILES")
  set(definitions YOKE_KERNELS)
  if(arg_CHECKED)
    list(APPEND definitions YOKE_KERNELS_CHECKED)
  endif()
  if(arg_REPORT)
    list(APPEND definitions YOKE_KERNELS_REPORT)
  endif()
  if(arg_CONTRACT)
    list(APPEND definitions YOKE_KERNELS_CONTRACT)
  endif()
  _yoke_kernel_flags("${arg_CONTRACT}" "${arg_REPORT}")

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
    _yoke_cxx_only_options(${target} from_target inputs)
    set(options ${arg_NVCC_FLAGS} ${from_target} ${nvcc_flags})
    _yoke_choose_linking(${target} "${arg_SEPARABLE}" ${arg_FILES})
    set_target_properties(${target} PROPERTIES CUDA_STANDARD 20)
    _yoke_link(${target} CUDA::cudart_static)
  else()
    set(language CXX)
    _yoke_precompiled_text(${target} from_target inputs)
    set(options ${host_flags} ${from_target})
  endif()

  # A file's properties are shared by all the targets of a folder.
  foreach(file IN LISTS arg_FILES)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    get_property(earlier SOURCE "${file}" TARGET_DIRECTORY ${target} PROPERTY YOKE_KERNELS)
    if(NOT earlier)
      set_source_files_properties("${file}" TARGET_DIRECTORY ${target} PROPERTIES LANGUAGE ${language}
                                  YOKE_KERNELS "${language};${definitions}" SKIP_PRECOMPILE_HEADERS ON)
      set_property(SOURCE "${file}" TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_DEFINITIONS ${definitions})
      set_property(SOURCE "${file}" TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS "${options}")
    elseif(NOT earlier STREQUAL "${language};${definitions}")
      message(FATAL_ERROR "yoke_add_kernels: ${file} was added before with other options. "
                          "Put the two targets in different folders.")
    endif()
    set_property(SOURCE "${file}" TARGET_DIRECTORY ${target} APPEND PROPERTY OBJECT_DEPENDS ${inputs})
    target_sources(${target} PRIVATE "${file}")
  endforeach()
endfunction()
