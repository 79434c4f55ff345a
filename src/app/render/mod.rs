//! Getting a canvas onto the screen.
//!
//! Everything in the world is a turned rectangle. Each takes 32 bytes in a texture that the vertex
//! shader reads, so a hundred thousand of them cost the main thread one pass and a copy.

mod art;
mod atlas;
mod bitmap;
mod canvas;
mod gallery;
mod still;

pub use art::Art;
pub use atlas::{Atlas, Sprite};
pub use bitmap::Bitmap;
pub use canvas::{Canvas, Paint, rgb};
pub use gallery::Gallery;
pub use still::still;

use bevy::{
    asset::{RenderAssetUsages, embedded_asset},
    camera::visibility::NoFrustumCulling,
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
    render::render_resource::{AsBindGroup, Extent3d, TextureDimension, TextureFormat},
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dPlugin},
};

use super::{Frame, draw, session::Session};
use canvas::QUAD_BYTES;

/// The size of one batch's texture. A quad takes two texels, and the first two hold the window's size.
const BATCH_TEXELS: UVec2 = UVec2::new(256, 32);
const QUADS_PER_BATCH: usize = (BATCH_TEXELS.x * BATCH_TEXELS.y / 2 - 1) as usize;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Quads {
    #[texture(0, sample_type = "u_int", visibility(vertex))]
    quads: Handle<Image>,
    #[texture(1, dimension = "2d_array")]
    #[sampler(2)]
    art: Handle<Image>,
    #[texture(3)]
    #[sampler(4)]
    atlas: Handle<Image>,
    #[texture(5, sample_type = "u_int", visibility(vertex))]
    sprites: Handle<Image>,
}

impl Material2d for Quads {
    fn vertex_shader() -> ShaderRef {
        "embedded://jaywalk/app/render/quads.wgsl".into()
    }

    fn fragment_shader() -> ShaderRef {
        Self::vertex_shader()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }
}

#[derive(Resource)]
struct Batches {
    mesh: Handle<Mesh>,
    art: Handle<Image>,
    /// The textures of the gallery, and its edition.
    gallery: ([Handle<Image>; 2], u64),
    made: Vec<(Entity, Handle<Image>)>,
}

pub fn plugin(app: &mut App) {
    embedded_asset!(app, "quads.wgsl");
    app.add_plugins(Material2dPlugin::<Quads>::default())
        .add_systems(Startup, set_up)
        .add_systems(Update, (hang_pictures, show).chain().in_set(Frame::Draw));
}

fn set_up(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut images: ResMut<Assets<Image>>) {
    // The shader smooths edges itself, and the colours are meant as they are.
    commands.spawn((Camera2d, Msaa::Off, Tonemapping::None, DebandDither::Disabled));
    let slots = 0..QUADS_PER_BATCH as u16;
    let corners =
        |slot: u16| [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|[x, y]| [x, y, f32::from(slot + 1)]);
    let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, slots.clone().flat_map(corners).collect::<Vec<_>>())
        .with_inserted_indices(Indices::U16(
            slots.flat_map(|slot| [0, 1, 2, 0, 2, 3].map(|corner| 4 * slot + corner)).collect(),
        ));
    commands.insert_resource(Batches {
        mesh: meshes.add(mesh),
        art: images.add(art::texture_array()),
        gallery: (Atlas::default().textures().map(|texture| images.add(texture)), 0),
        made: Vec::new(),
    });
}

fn hang_pictures(
    (mut session, time): (ResMut<Session>, Res<Time<Real>>),
    (mut images, mut materials): (ResMut<Assets<Image>>, ResMut<Assets<Quads>>),
    mut batches: ResMut<Batches>,
) {
    session.refresh_pictures(time.delta_secs());
    let gallery = &session.pictures.gallery;
    if batches.gallery.1 != gallery.edition {
        batches.gallery = (gallery.atlas.textures().map(|texture| images.add(texture)), gallery.edition);
        for (_, material) in materials.iter_mut() {
            [material.atlas, material.sprites] = batches.gallery.0.clone();
        }
    }
}

fn show(
    (session, window): (Res<Session>, Single<&Window>),
    (mut images, mut materials): (ResMut<Assets<Image>>, ResMut<Assets<Quads>>),
    mut batches: ResMut<Batches>,
    mut commands: Commands,
    mut buffer: Local<Vec<[u8; QUAD_BYTES]>>,
) {
    buffer.clear();
    draw::session(&session, &mut buffer);
    let size = Extent3d { width: BATCH_TEXELS.x, height: BATCH_TEXELS.y, depth_or_array_layers: 1 };
    for (index, quads) in buffer.chunks(QUADS_PER_BATCH).enumerate() {
        let mut bytes = Vec::with_capacity((QUADS_PER_BATCH + 1) * QUAD_BYTES);
        bytes.extend(window.size().to_array().map(f32::to_le_bytes).as_flattened());
        bytes.resize(QUAD_BYTES, 0);
        bytes.extend_from_slice(quads.as_flattened());
        bytes.resize((QUADS_PER_BATCH + 1) * QUAD_BYTES, 0);
        let image =
            Image::new(size, TextureDimension::D2, bytes, TextureFormat::Rgba32Uint, RenderAssetUsages::RENDER_WORLD);
        if let Some((_, handle)) = batches.made.get(index) {
            // It fails only for a handle that has been dropped.
            let _ = images.insert(handle, image);
        } else {
            let handle = images.add(image);
            let [atlas, sprites] = batches.gallery.0.clone();
            let material = MeshMaterial2d(materials.add(Quads {
                quads: handle.clone(),
                art: batches.art.clone(),
                atlas,
                sprites,
            }));
            let layer = Transform::from_xyz(0.0, 0.0, index as f32 * 0.1);
            let entity = commands.spawn((Mesh2d(batches.mesh.clone()), material, layer, NoFrustumCulling)).id();
            batches.made.push((entity, handle));
        }
    }
    for (index, &(entity, _)) in batches.made.iter().enumerate() {
        commands.entity(entity).insert(if index * QUADS_PER_BATCH < buffer.len() {
            Visibility::Visible
        } else {
            Visibility::Hidden
        });
    }
}
