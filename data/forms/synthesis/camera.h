// What a phone or a copier does to a sheet beyond the published chain. Images are 8-bit grey, and continuous.
#pragma once

#include <opencv2/core/mat.hpp>

namespace inkmend {

// Red, green and blue of a lamp, the strongest being 1. `warmth` runs from -1, blue shade, to 1, a candle.
cv::Vec3d colour_of_light(double warmth);

// How bright a colour is once a photo has been turned to grey.
inline double grey_of(const cv::Vec3d& rgb) { return rgb.dot({0.299, 0.587, 0.114}); }

// Paper is dimmed by the lamp's colour, and by up to a third more with its distance from the lamp.
void light_by_lamp(cv::Mat& scan, double warmth, uint32_t seed);

// Of a phone and the arms that hold it, with edges from hard to soft. It takes `depth` of the light.
void cast_shadow(cv::Mat& scan, double depth, double mm, uint32_t seed);

// To 0 and 255 by Floyd and Steinberg's error diffusion. Levels beyond `black` and `white` get no dots.
void dither(cv::Mat& scan, double black, double white);

void compress_as_jpeg(cv::Mat& scan, int quality);

}  // namespace inkmend
