# Flags for yoke's own targets. None of them reaches a consumer.
function(yoke_set_flags target)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF C_STANDARD 99
                                             CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY None)

  # These come after the user's flags, so that the same bits survive a parent's -ffast-math.
  set(exact -fno-fast-math -ffp-contract=off -fno-math-errno)
  set(warnings -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion)
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    # Reducers join conditions with | and & on purpose: a branch would stop vectorisation.
    list(APPEND warnings -Wno-bitwise-instead-of-logical -Wno-bitwise-conditional-parentheses)
  endif()
  # nvcc warns if a kernel file's own flags contradict these.
  set(nvcc "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:YOKE_CONTRACTS>>>:--fmad=false$<SEMICOLON>--ftz=false$<SEMICOLON>--prec-div=true$<SEMICOLON>--prec-sqrt=true>")
  set(fortran -std=f2018 -fimplicit-none -frecursive -ffp-contract=off -Wall -Wextra -Wno-compare-reals)
  if(YOKE_WARNINGS_AS_ERRORS)
    list(APPEND warnings -Werror)
    list(APPEND fortran -Werror)
    list(APPEND nvcc --Werror=all-warnings)
  endif()
  string(JOIN "," host_flags ${exact} ${warnings})
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    string(APPEND host_flags ,-Wno-unused-function)  # nvcc hands CUDA's own headers on as if they were ours.
  endif()
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${exact};${warnings};-Wpedantic>"
                                           "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${fortran}>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:${nvcc};-Xcompiler=${host_flags}>")

  # A parent with no build type would otherwise get kernels that are not optimised.
  if(NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
    target_compile_options(${target} BEFORE PRIVATE "$<$<AND:$<CONFIG:>,$<COMPILE_LANGUAGE:CXX,CUDA>>:-O3;-DNDEBUG>")
  endif()

  if(YOKE_SANITIZE)
    set(sanitize -fsanitize=${YOKE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C,CXX>:${sanitize}>")
    target_link_options(${target} PRIVATE -fsanitize=${YOKE_SANITIZE})
  endif()
endfunction()

# For files whose speed does not matter, and whose headers are slow to optimise.
function(yoke_skip_optimising)
  set_property(SOURCE ${ARGN} APPEND PROPERTY COMPILE_OPTIONS -O0)
endfunction()

# Appends kernel files to the list `variable`. CMake's unity build passes over such files, so here it gets
# one that includes them all: nvcc spends half of a short file's time on the headers.
function(yoke_list_kernels variable)
  set(files ${ARGN})
  if(CMAKE_UNITY_BUILD)
    list(LENGTH ${variable} number)
    list(TRANSFORM files REPLACE ".+" "#include \"${CMAKE_CURRENT_SOURCE_DIR}/\\0\"\n")
    string(JOIN "" text ${files})
    set(files ${CMAKE_CURRENT_BINARY_DIR}/Unity/${variable}_${number}.cpp)
    file(CONFIGURE OUTPUT ${files} CONTENT "${text}" @ONLY)
  endif()
  set(${variable} ${${variable}} ${files} PARENT_SCOPE)
endfunction()

# Publishes this folder's include/ as the interface target `name`, on top of the targets that follow.
function(yoke_add_headers name)
  add_library(${name} INTERFACE)
  target_include_directories(${name} INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/include)
  target_link_libraries(${name} INTERFACE ${ARGN})
  target_include_directories(yoke INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  install(DIRECTORY include/ TYPE INCLUDE)
endfunction()

# Compiles SOURCES into the library. They see only the targets in USES.
function(yoke_add_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
  add_library(${name} OBJECT ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_USES})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
  yoke_set_flags(${name})
  target_sources(yoke PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# A program that links the library, and lands in the build's bin/.
function(yoke_add_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE yoke::yoke)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin BUILD_RPATH_USE_ORIGIN ON)
  yoke_set_flags(${name})
endfunction()

# A target whose only files are CONTRACT kernel files.
function(yoke_add_contracted name)
  yoke_add_kernels(${name} CONTRACT ${ARGN})
  set_target_properties(${name} PROPERTIES YOKE_CONTRACTS ON)
endfunction()
