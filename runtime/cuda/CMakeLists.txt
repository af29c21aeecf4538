target_sources(dg PRIVATE backend.c driver.c gemm.c halo.c launch.c)
target_link_libraries(dg PUBLIC ${CMAKE_DL_LIBS})
