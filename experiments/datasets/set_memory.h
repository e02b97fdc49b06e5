// Refuses a dataset that the free memory cannot hold, before any page of it is made or decoded.
#pragma once
#include "data/forms/synthesis/form_maker.h"
#include "experiments/config/config.h"

namespace inkmend {

// Each is for so many `copies` of the set that the config describes. With none, only the work on one page has to fit.
void make_room_for_forms(const FormMaker& maker, const Config& config, int copies);
void make_room_for_manuscripts(const Config& config, int copies);
void make_room_for_drawn_pages(const Config& config, int copies);
void make_room_for_pairs(const Config& config, int copies);

}  // namespace inkmend
