yoke_add_program(saxpy saxpy/saxpy.cpp)
