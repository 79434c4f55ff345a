// Draws the quads that `canvas.rs` writes.

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var quads: texture_2d<u32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var art: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var art_sampler: sampler;
// The level's own pictures, and the corner and size of each.
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var atlas: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var atlas_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var sprites: texture_2d<u32>;

const FLAT: u32 = 0u;
const BOX: u32 = 1u;
const DISC: u32 = 2u;
const WEDGE: u32 = 3u;
const FIRST_ART: u32 = 4u;
const FIRST_SPRITE: u32 = 0x10000u;
// As in `atlas.rs`.
const LAST_LEVEL: f32 = 4.0;
const GRID: f32 = 16.0;

struct Corner {
    @builtin(position) position: vec4<f32>,
    // In points from the middle of the quad, along and across it; then x on the screen.
    @location(0) local: vec3<f32>,
    @location(1) @interpolate(flat, either) colour: vec4<f32>,
    // Half its size, then the least and greatest x of its view.
    @location(2) @interpolate(flat, either) bounds: vec4<f32>,
    @location(3) @interpolate(flat, either) form: u32,
    @location(4) @interpolate(flat, either) sprite: vec4<f32>,
};

@vertex
fn vertex(@location(0) corner: vec3<f32>) -> Corner {
    let texel = vec2(i32(corner.z) * 2 % 256, i32(corner.z) * 2 / 256);
    let pose = bitcast<vec4<f32>>(textureLoad(quads, texel, 0));
    let rest = textureLoad(quads, texel + vec2(1, 0), 0);
    let window = bitcast<vec2<f32>>(textureLoad(quads, vec2(0, 0), 0).xy);

    var out: Corner;
    let half = vec2(length(pose.zw), bitcast<f32>(rest.x));
    let axis = pose.zw / max(half.x, 1e-6);
    var local = corner.xy * half;
    if rest.z == BOX || rest.z == DISC {
        local += corner.xy * 0.75;
    } else if rest.z == WEDGE && corner.x < 0.0 {
        local.y = 0.0;
    }
    let point = pose.xy + axis * local.x + vec2(-axis.y, axis.x) * local.y;
    out.position = vec4((point / window * 2.0 - 1.0) * vec2(1.0, -1.0), 0.5, 1.0);
    out.local = vec3(local, point.x);
    out.colour = vec4<f32>((vec4(rest.y) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 255.0;
    out.bounds = vec4(half, f32(rest.w & 0xffffu), f32(rest.w >> 16u));
    out.form = rest.z;
    if rest.z >= FIRST_SPRITE {
        let index = i32(rest.z - FIRST_SPRITE);
        out.sprite = vec4<f32>(textureLoad(sprites, vec2(index % 256, index / 256), 0));
    }
    return out;
}

// The colour at `uv` in a picture of the atlas. A pixel of the screen covers `stride` of its texels.
fn from_atlas(sprite: vec4<f32>, uv: vec2<f32>, stride: vec2<f32>) -> vec4<f32> {
    // Enlarged texels stay crisp, and blend over only one pixel at their edges.
    let edge = round(uv * sprite.zw);
    let texel = edge + clamp((uv * sprite.zw - edge) / min(stride, vec2(1.0)), vec2(-0.5), vec2(0.5));
    let level = clamp(log2(sqrt(stride.x * stride.y)) - 0.3, 0.0, LAST_LEVEL);
    let margin = vec2(exp2(ceil(level)) / 2.0);
    let inside = clamp(texel, margin, ceil(sprite.zw / GRID) * GRID - margin);
    let found = textureSampleLevel(atlas, atlas_sampler, (sprite.xy + inside) / vec2<f32>(textureDimensions(atlas)), level);
    return vec4(found.rgb / max(found.a, 0.004), found.a);
}

@fragment
fn fragment(in: Corner) -> @location(0) vec4<f32> {
    let pixel = length(vec2(dpdx(in.local.x), dpdy(in.local.x)));
    let half = in.bounds.xy;
    var colour = in.colour;
    if in.form >= FIRST_SPRITE {
        colour *= from_atlas(in.sprite, in.local.xy / half * 0.5 + 0.5, in.sprite.zw * pixel * 0.5 / abs(half));
    } else if in.form >= FIRST_ART {
        // Each picture is there twice, with black paint and with white. Any other lies between them.
        let uv = in.local.xy / half * 0.5 + 0.5;
        let layer = i32(in.form - FIRST_ART) * 2;
        let detail = log2(f32(textureDimensions(art).x) * pixel * 0.5 / sqrt(abs(half.x * half.y))) - 0.2;
        let dark = textureSampleLevel(art, art_sampler, uv, layer, detail);
        let light = textureSampleLevel(art, art_sampler, uv, layer + 1, detail);
        colour = vec4(mix(dark.rgb, light.rgb, colour.rgb) / max(dark.a, 0.004), dark.a * colour.a);
    } else if in.form == BOX {
        let cover = saturate((half - abs(in.local.xy)) / pixel + 0.5) - saturate(0.5 - (half + abs(in.local.xy)) / pixel);
        colour.a *= cover.x * cover.y;
    } else if in.form == DISC {
        colour.a *= saturate((half.x - length(in.local.xy)) / pixel + 0.5);
    }
    if in.local.z < in.bounds.z || in.local.z > in.bounds.w {
        colour.a = 0.0;
    }
    // From sRGB to linear light, by a cubic fit.
    return vec4(colour.rgb * (colour.rgb * (colour.rgb * 0.3053 + 0.6822) + 0.0125), colour.a);
}
