# All that ./quickstart and its tests need, for a machine where you are not root.
name: oncowalk
channels:
  - conda-forge
  - nodefaults
dependencies:
  - autoconf
  - automake
  - c-compiler
  - make
  - pkg-config
  - cairo
  - glib
  - gsl
  - igraph
  - isa-l
  - jansson
  - libarchive
  - libcurl
  - ncurses
  - readline
  - yaml
  - zlib
  # igraph links a BLAS that oncowalk never calls, and OpenBLAS would reserve memory for each processor.
  - libblas=*=*netlib
  # cairo's and libarchive's pkg-config files ask for these.
  - expat
  - freetype
  - xorg-xorgproto
  # For the tests.
  - cmocka
  - tmux
