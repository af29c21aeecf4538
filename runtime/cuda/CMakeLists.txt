target_sources(dg PRIVATE driver.c halo.c launch.c)
target_link_libraries(dg PUBLIC ${CMAKE_DL_LIBS})
