option(SHARDSHIFT_QUICK_WASM "Link the full module alone, and use it as the core too" OFF)

function(shardshift_module name commands)
  add_executable(${name} bindings.cpp)
  target_compile_definitions(${name} PRIVATE SHARDSHIFT_COMMANDS=${commands})
  target_link_libraries(${name} PRIVATE shardshift::api embind)
  target_link_options(${name} PRIVATE
    -sMODULARIZE -sEXPORT_ES6 -sFILESYSTEM=0 -sDYNAMIC_EXECUTION=0
    -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sINITIAL_HEAP=2MB
    # The caller compiles the module, so the glue loads no file and runs in Node as it is.
    -sENVIRONMENT=web,worker -sINCOMING_MODULE_JS_API=instantiateWasm
    --emit-tsd=${name}.d.ts)
endfunction()

function(shardshift_install_module target name)
  foreach(suffix IN ITEMS js wasm d.ts)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${target}.${suffix}
      DESTINATION . RENAME ${name}.${suffix})
  endforeach()
endfunction()

shardshift_module(full all_commands)
target_sources(full PRIVATE control_bindings.cpp)
shardshift_install_module(full full)

if(SHARDSHIFT_QUICK_WASM)
  shardshift_install_module(full core)
else()
  shardshift_module(core first_chart_commands)
  target_sources(core PRIVATE core_stubs.cpp)
  # A stub can take the place only of a whole object.
  set_source_files_properties(${PROJECT_SOURCE_DIR}/cpp/analysis/remedies/remedies.cpp
    TARGET_DIRECTORY shardshift_analysis PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(core PRIVATE small_hot_code)
  target_link_options(core PRIVATE -sMALLOC=emmalloc -sTEXTDECODER=2 --profiling-funcs
    -Wl,--wrap=strtod)
  # Functions of like names have like code, so in that order they compress better.
  add_custom_command(TARGET core POST_BUILD
    COMMAND ${PROJECT_SOURCE_DIR}/node_modules/.bin/wasm-opt core.wasm -o core.wasm
      --reorder-functions-by-name --strip-debug --enable-bulk-memory --enable-exception-handling
      --enable-nontrapping-float-to-int --enable-sign-ext --enable-simd)
  shardshift_install_module(core core)
  # No first chart waits for the full module, so it is linked for speed.
  target_link_options(full PRIVATE -O3)
  # These run once a layout or a row, in libraries that are built for size. Linked ahead of those,
  # a fast copy takes their place, so each must be an object of its own there.
  set(hot_sources frameworks/rules.cpp io/tables/row_reader.cpp io/number.cpp)
  list(TRANSFORM hot_sources PREPEND ${PROJECT_SOURCE_DIR}/cpp/)
  set_source_files_properties(${hot_sources} TARGET_DIRECTORY shardshift_io PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON)
  add_library(fast_row_code OBJECT ${hot_sources})
  target_link_libraries(fast_row_code PRIVATE shardshift_options)
  target_compile_options(fast_row_code PRIVATE ${SHARDSHIFT_HOT_FLAGS})
  target_link_libraries(full PRIVATE fast_row_code)
endif()
