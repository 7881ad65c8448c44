// Puts what is translucent over what is opaque, and takes the mean of a picture's frames.
out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    result = texelFetch(back, pixel, 0);
#if HAS_FRONT
    result = over(texelFetch(front, pixel, 0), result);
#endif
#if HAS_SUM
    result += texelFetch(sum, pixel, 0);
#endif
#if IS_LAST
    result = forPicture(result * frameWeight, backgroundAlpha);
#endif
}
