# Downloads the header-only libraries that the system lacks: the tested versions, as Debian keeps their sources.

include(FetchContent)

# Sets `result` to the unpacked folder.
function(yoke_fetch_source result name file sha256)
  message(STATUS "yoke: ${name} was not found, and is downloaded")
  FetchContent_Declare(yoke_${name} URL https://deb.debian.org/debian/pool/main/${file} https://archive.debian.org/debian/pool/main/${file}
                       URL_HASH SHA256=${sha256} SOURCE_SUBDIR headers-alone)
  FetchContent_MakeAvailable(yoke_${name})
  set(${result} ${yoke_${name}_SOURCE_DIR} PARENT_SCOPE)
endfunction()

function(yoke_find_or_fetch package file sha256)
  find_package(${package} QUIET GLOBAL)
  if(NOT ${package}_FOUND)
    string(TOLOWER ${package} name)
    yoke_fetch_source(folder ${name} ${file} ${sha256})
    add_library(${package}::${package} INTERFACE IMPORTED GLOBAL)
    target_include_directories(${package}::${package} INTERFACE ${folder}/include)
  endif()
endfunction()

find_path(YOKE_HIGHWAY_INCLUDE_DIR hwy/highway.h DOC "Highway's headers")
if(NOT YOKE_HIGHWAY_INCLUDE_DIR)
  yoke_fetch_source(highway highway h/highway/highway_1.0.3.orig.tar.gz 566fc77315878473d9a6bd815f7de78c73734acdcb745c3dde8579560ac5440e)
  set(YOKE_HIGHWAY_INCLUDE_DIR ${highway} CACHE PATH "Highway's headers" FORCE)
endif()
if(YOKE_PROGRAMS)
  yoke_find_or_fetch(CLI11 c/cli11/cli11_2.1.2+ds.orig.tar.xz 8143d20b688e98ccce8e24562d3b68e5f47c12e896c42c7ca8553dbde5bed55d)
  yoke_find_or_fetch(nlohmann_json n/nlohmann-json3/nlohmann-json3_3.11.2.orig.tar.gz
                     d69f9deb6a75e2580465c6c4c5111b89c4dc2fa94e3a85fcd2ffcd9a143d9273)
endif()
