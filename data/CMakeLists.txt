include(${PROJECT_SOURCE_DIR}/third_party/data.cmake)

inkmend_layer(data
  atomic_file.cpp deflate.cpp grey_levels.cpp hdf5_group.cpp parallel.cpp transcript.cpp
  decoder.cpp page_reader.cpp pdf_decoder.cpp pdf_images.cpp raster_decoder.cpp tiff_directories.cpp page_writer.cpp
  pdf_document.cpp forms/field_labels.cpp forms/fields_file.cpp forms/form.cpp forms/master_mask.cpp
  forms/packed_form.cpp forms/pdf_drawing.cpp forms/pdf_widgets.cpp forms/registration_form.cpp
  searchable_pdf.cpp
  page_folder.cpp pair_matching.cpp pairs.cpp
  drawn_pages.cpp set_file.cpp texture.cpp
  forms/synthesis/chain.cpp forms/synthesis/filling.cpp forms/synthesis/form_file.cpp forms/synthesis/form_maker.cpp
  forms/synthesis/hands.cpp forms/synthesis/marks.cpp forms/synthesis/places.cpp forms/synthesis/record.cpp
  forms/synthesis/camera.cpp forms/synthesis/pose.cpp
  forms/synthesis/values.cpp forms/synthesis/vocabulary.cpp forms/synthesis/writing.cpp
  alignment/aligner.cpp alignment/block_matching.cpp alignment/curl.cpp alignment/features.cpp alignment/ink_map.cpp
  alignment/overlay.cpp alignment/page_fit.cpp alignment/placement.cpp
  degradation.cpp manuscript.cpp manuscript_file.cpp page_text.cpp pecha.cpp typesetting.cpp)
target_link_libraries(inkmend_data
  PUBLIC inkmend::opencv
  PRIVATE OpenMP::OpenMP_CXX PkgConfig::DEFLATE PkgConfig::GLIB PkgConfig::HDF5_SERIAL PkgConfig::MAGICK
    PkgConfig::PANGO PkgConfig::POPPLER)
target_link_libraries(inkmend_data PRIVATE PkgConfig::JPEG PkgConfig::QPDF PkgConfig::yaml_cpp nlohmann_json::nlohmann_json)
